import { hash } from 'node:crypto';

// Cursor's limit, which is the lowest.
const LONGEST = 60;

const legal = (text: string) => text.replace(/[^\w-]/gu, '_');
const mark = (...parts: string[]) => hash('sha256', JSON.stringify(parts)).slice(0, 8);
const marked = (name: string, suffix: string) => `${legal(name).slice(0, LONGEST - 9)}_${suffix}`;

/** The names that a server's tool or prompt may have, best first. None depends on other entries. */
export function namesFor(server: string, prefix: string | undefined, own: string): string[] {
  const under = (first: string) => {
    const name = first ? `${first}_${own}` : own;
    // Replacing letters loses too much to tell names apart; replacing punctuation rarely does.
    const fits = name.length <= LONGEST && /^[ -~]+$/.test(name);
    return fits ? legal(name) : marked(name, mark(name));
  };
  return [under(prefix ?? server), under(server), marked(`${server}_${own}`, mark(server, own))];
}

/** What goes before the names of a server's tools and prompts. */
export function namePrefix(server: string, prefix = server): string {
  return prefix && `${legal(prefix)}_`;
}

/** What goes before a server's resource URI when another has it. The result is still a URI. */
export function uriPrefix(server: string): string {
  const plain = /^[a-z][a-z\d-]*$/.test(server);
  const letters = server
    .toLowerCase()
    .replace(/[^a-z\d]+/g, '-')
    .replace(/^[^a-z]+/, '');
  return plain ? `${server}+` : `${letters || 'server'}.${mark(server).slice(0, 4)}+`;
}

const VIEW_SCHEME = /^ui:\/\//i;

/** Whether a URI is of the scheme that MCP Apps keeps for views. */
export const isViewUri = (uri: string) => VIEW_SCHEME.test(uri);

const startOf = (uri: string) => VIEW_SCHEME.exec(uri)?.[0].length ?? 0;

/** A server's URI under a prefix. A view's must still begin with `ui://`. */
export const withPrefix = (prefix: string, uri: string) =>
  uri.slice(0, startOf(uri)) + prefix + uri.slice(startOf(uri));

/** The server's own URI, if `uri` is under this prefix. */
export const withoutPrefix = (prefix: string, uri: string) =>
  uri.startsWith(prefix, startOf(uri)) ? uri.replace(prefix, '') : undefined;
