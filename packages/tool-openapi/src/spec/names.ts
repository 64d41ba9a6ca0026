import { hash } from 'node:crypto';
import type { Effect } from '@plugdeck/core';

// What Cursor and Gemini CLI leave for a tool's name.
const MAX_NAME = 50;

/** `listHTTPRoutes` as `list_http_routes`. */
export const snakeCase = (text: string) =>
  text
    .normalize('NFKD')
    .replace(/\p{M}/gu, '')
    .replace(/(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z](?!s(?![a-z]))[a-z])/g, '_')
    .toLowerCase()
    .split(/[^a-z\d]+/)
    .filter(Boolean)
    .join('_');

/** A name that every client takes, and that is not yet in `taken`, to which it is added. */
export function toolName(wanted: string, route: string, taken: Set<string>): string {
  // The digest keeps such a name the same when other operations come and go.
  const marked = () =>
    `${wanted.slice(0, MAX_NAME - 7).replace(/_$/, '')}_${hash('sha256', route).slice(0, 6)}`;
  const name = wanted.length > MAX_NAME || taken.has(wanted) ? marked() : wanted;
  taken.add(name);
  return name;
}

/** The same for a parameter. Nearly all keep their own names. */
export function argumentName(name: string, place: string, taken: Set<string>): string {
  const plain = /^[\w.-]{1,64}$/.test(name)
    ? name
    : name
        .replace(/[<>]=?/g, (sign) => `_${sign[0] === '<' ? 'lt' : 'gt'}${sign[1] ? 'e' : ''}`)
        .split(/[^\w.-]+/)
        .filter(Boolean)
        .join('_')
        .slice(0, 64) || place;
  let free = plain;
  for (let count = 1; taken.has(free); count++) {
    free = `${plain.slice(0, 48)}_${place}${count > 1 ? count : ''}`;
  }
  taken.add(free);
  return free;
}

const hasWord = (words: string) => new RegExp(`(?:^|_)(?:${words.replaceAll(' ', '|')})(?:_|$)`);
const READS = hasWord(
  'get list fetch read retrieve search find describe show check preview status',
);
const ADDS = hasWord('create send publish');
const DESTROYS = hasWord(
  'delete remove destroy purge revoke uninstall logout cancel reset update replace rename kick',
);
// As the name of a GET, these are as likely to be nouns.
const MAY_DESTROY = hasWord('set edit modify patch put clear archive disable ban prune merge move');

/**
 * What an operation does. Its method decides, but a name such as `auth_revoke` can make it count as
 * more: many APIs use POST, and some use GET, for everything.
 */
export function effectOf(method: string, name: string): Effect {
  if (['GET', 'HEAD', 'OPTIONS', 'QUERY'].includes(method)) {
    if (READS.test(name)) return 'read';
    return DESTROYS.test(name) ? 'destroy' : ADDS.test(name) ? 'write' : 'read';
  }
  return method === 'POST' && !DESTROYS.test(name) && !MAY_DESTROY.test(name) ? 'write' : 'destroy';
}
