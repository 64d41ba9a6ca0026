import { type Caller, callerValuesIn, fillCallerValues } from '@plugdeck/core';

const SECRET_HEADER =
  /(?:auth|authorization|authentication|key|token|secret|password|cookie|session|signature)$/;
// Shorter values occur in ordinary answers, which hiding them would falsify.
const SHORTEST = 8;

/** The configured headers of one API, with their names in lower case. */
export class Credentials {
  readonly all: Record<string, string>;
  /** Those that are the same for every caller. */
  readonly shared: Record<string, string>;

  constructor(headers: Record<string, string>) {
    const all = Object.entries(headers).map(
      ([name, value]) => [name.toLowerCase(), value.trim()] as const,
    );
    this.all = Object.fromEntries(all);
    this.shared = Object.fromEntries(
      all.filter(([, value]) => callerValuesIn({ value }).length === 0),
    );
  }

  /** The headers of one caller's request. */
  headersFor(caller: Caller): Record<string, string> {
    return fillCallerValues(this.all, caller, 'headers');
  }
}

/** The secrets among headers, also those that `keys` names, in each form that an API may quote. */
export function secretsIn(
  headers: Record<string, string>,
  keys: { name: string }[] = [],
): string[] {
  return Object.entries(headers)
    .filter(
      ([name]) => SECRET_HEADER.test(name) || keys.some((key) => key.name.toLowerCase() === name),
    )
    .flatMap(([name, value]) =>
      name === 'cookie'
        ? value.split(';').map((pair) => pair.slice(pair.indexOf('=') + 1))
        : value.replace(/^[a-z]+ +/i, ''),
    )
    .filter((secret) => secret.length >= SHORTEST)
    .flatMap((secret) => [
      ...new Set([secret, encodeURIComponent(secret), secret.replaceAll('/', '\\/')]),
    ]);
}

/** Text without these secrets. */
export const hide = (text: string, secrets: string[]) =>
  secrets.reduce((rest, secret) => rest.replaceAll(secret, '[hidden]'), text);
