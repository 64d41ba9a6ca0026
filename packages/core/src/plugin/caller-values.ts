import { isRecord } from '../validation/json-schema.ts';
import type { Caller } from './call.ts';
import { ToolError } from './tool-error.ts';

/** What a caller's credential says of it. */
export interface CallerValues {
  /** The `vars` of its key. */
  vars?: Readonly<Record<string, string>>;
  /** The claims of its token. */
  claims?: Readonly<Record<string, unknown>>;
}

type Templates = Readonly<Record<string, string>>;

// Plugins get the caller object, and may log or return it, so it holds none of these.
const valuesByCaller = new WeakMap<Caller, CallerValues>();

const PLACEHOLDER = /\$(\$?)\{(caller\.[^{}]*)\}/g;
const VALUE_NAME = /^caller\.(?:id|vars\.(\w+)|claims\.((?:(?!:-)\S)+))$/;

/** Gives a caller the values that `fillCallerValues` uses. */
export function setCallerValues(caller: Caller, values: CallerValues): void {
  valuesByCaller.set(caller, values);
}

/** A claim by its whole name, which may be a URL, or else by a dotted path. */
export function claimAt(claims: Readonly<Record<string, unknown>>, name: string): unknown {
  if (Object.hasOwn(claims, name)) return claims[name];
  const step = (at: unknown, key: string) =>
    isRecord(at) && Object.hasOwn(at, key) ? at[key] : undefined;
  return name.split('.').reduce(step, claims);
}

/**
 * The caller values that some settings name, such as `caller.vars.TOKEN`. Call it at start-up: it
 * throws for a placeholder that no caller could fill.
 */
export function callerValuesIn(templates: Templates = {}): string[] {
  const names = Object.values(templates).flatMap((text) =>
    [...text.matchAll(PLACEHOLDER)].flatMap(([, escaped, name = '']) => (escaped ? [] : name)),
  );
  const wrong = names.find((name) => !VALUE_NAME.test(name));
  if (wrong === undefined) return [...new Set(names)];
  throw new ToolError(
    `\${${wrong}} is not a caller value. Write \${caller.id}, \${caller.vars.NAME} or \${caller.claims.NAME}, without a default.`,
  );
}

const isScalar = (value: unknown) => ['string', 'number', 'boolean'].includes(typeof value);

function valueOf(name: string, caller: Caller): string {
  if (name === 'caller.id') return caller.id;
  const [, variable, claim = ''] = VALUE_NAME.exec(name) ?? [];
  const { vars = {}, claims = {} } = valuesByCaller.get(caller) ?? {};
  const parts = [variable ? claimAt(vars, variable) : claimAt(claims, claim)].flat();
  const text = parts.every(isScalar) ? parts.join(',') : '';
  if (text.trim()) return text;
  const remedy = variable
    ? `Use a key that has "${variable}" among its "vars".`
    : `Use an access token whose claim "${claim}" is text, a number or a list of them.`;
  throw new ToolError(`This needs \${${name}}, which the caller ${caller.id} lacks. ${remedy}`);
}

/**
 * Replaces `${caller.id}`, `${caller.vars.NAME}` and `${caller.claims.NAME}` in HTTP headers or in a
 * program's variables, once; `$${caller.id}` stays `${caller.id}`. A list is joined with commas, and
 * a header gets UTF-8. It throws a `ToolError` if the caller lacks a value, or one cannot stay text.
 */
export function fillCallerValues(
  templates: Templates,
  caller: Caller,
  target: 'headers' | 'env',
): Record<string, string> {
  const fill = (whole: string, escaped: string, name: string) => {
    if (escaped) return whole.slice(1);
    const value = valueOf(name, caller);
    if (target === 'env' ? value.includes('\0') : /\p{Cc}/u.test(value)) {
      throw new ToolError(
        `\${${name}} of the caller ${caller.id} holds a line break or another control character, so it cannot go into "${target}".`,
      );
    }
    // Node writes each character of a header as one byte.
    return target === 'env' ? value : Buffer.from(value).toString('latin1');
  };
  return Object.fromEntries(
    Object.entries(templates).map(([key, text]) => [key, text.replace(PLACEHOLDER, fill)]),
  );
}
