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

/** What goes before a server's resource URI when another has it. The result is still a URI. */
export function uriPrefix(server: string): string {
  const plain = /^[a-z][a-z\d-]*$/.test(server);
  const letters = server
    .toLowerCase()
    .replace(/[^a-z\d]+/g, '-')
    .replace(/^[^a-z]+/, '');
  return plain ? `${server}+` : `${letters || 'server'}.${mark(server).slice(0, 4)}+`;
}
