import { unescape } from 'node:querystring';
import { SECRET_NAME } from '@plugdeck/core/host';

const ALSO_SECRET_NAME = /(?:^|[-_])(?:pat|key|pass|pwd?|auth)$/i;
// Shorter values, such as "debug" or a port, occur in ordinary text.
const SHORTEST_GUESS = 8;
// A flag, a scoped package, an absolute or relative path, or a file's name.
const HARMLESS =
  /^(?:--?[a-z][\w-]*$|@[\w-]+\/|~?\/[\w.-]+\/|\.\.?[/\\]|[A-Za-z]:[/\\])|\.(?:[cm]?[jt]s|py|jar|json|ya?ml|toml)$/;

/** A setting's value, under its name if it has one. */
type Named = [name: string, value: string];

function namedArguments(args: string[]): Named[] {
  // The first plain argument is the package or script, which errors must be able to name.
  const program = args.findIndex((arg) => !arg.startsWith('-'));
  return args.flatMap((arg, at): Named[] => {
    const [, name = '', value] = /^([\w-]+)(?:=|:(?!\/\/) *)(.+)$/s.exec(arg) ?? [];
    if (value) return [[name, value]];
    const flag = /^-[\w-]+$/.exec(args[at - 1] ?? '')?.[0] ?? '';
    const isProgram = at === program && !SECRET_NAME.test(flag) && /^[a-z/._-]+$/.test(arg);
    return isProgram || arg.startsWith('--') ? [] : [[flag, arg]];
  });
}

/** The parts of a URL that can be secret. A webhook's key is a segment of its path. */
const partsOf = ({ username, password, searchParams, pathname }: URL): Named[] => [
  ['password', password],
  ['password', unescape(password)],
  ['', username],
  ...searchParams,
  ...pathname.split('/').map((part): Named => ['', /\d/.test(part) ? part : '']),
];

/**
 * The secrets among what a server is given. `named` ones stand under a name that says so, and are
 * hidden everywhere. `possible` ones are all the other values, hidden in what that server prints.
 */
export function secretsIn(values: Named[], args: string[]) {
  const [named, possible] = [new Set<string>(), new Set<string>()];
  for (const [key, text] of [...namedArguments(args), ...values]) {
    const url = URL.parse(text);
    const isSecret = (name: string) => SECRET_NAME.test(name) || ALSO_SECRET_NAME.test(name);
    const whole: Named[] = url?.host && !isSecret(key) ? [] : [[key, text]];
    for (const [name, value] of [...whole, ...(url?.host ? partsOf(url) : [])]) {
      if (isSecret(name) && !/^(?:true|false|none)$/i.test(value)) named.add(value);
      else if (HARMLESS.test(value)) continue;
      // A server may print a token without its "Bearer", one field of JSON, or one line of a key.
      for (const part of [value, ...value.split(/[\s"',;=]+/)]) {
        if (part.length >= SHORTEST_GUESS) possible.add(part);
      }
      const token = /^(?:Bearer|Basic|Token) (\S{8,})$/i.exec(value)?.[1];
      if (token) named.add(token);
    }
  }
  return { named, possible };
}
