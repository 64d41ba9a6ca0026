import { foldersOf, skillRoot } from '@plugdeck/core/host';
import { lazyMatcher } from './templates.ts';

/** The URIs that one owner answers to. */
interface UriSpace {
  uris: Set<string>;
  /** `sample` is a URI that the template matches. */
  templates: { sample: string; has: (uri: string) => boolean }[];
}

/** Who has which name and URI. The first to take one keeps it. */
export class NameTable {
  readonly #names = new Set<string>();
  readonly #calledBy = new Map<string, Set<string>>();
  readonly #spaces = new Map<string, UriSpace>();
  /** Who has each skill's folder, and who has anything in each `skill://` folder. */
  readonly #skillOwners = new Map<string, string>();
  readonly #folderUsers = new Map<string, Set<string>>();

  /** A table that starts as this one is now. */
  copy(): NameTable {
    const table = new NameTable();
    for (const name of this.#names) table.#names.add(name);
    for (const [name, owners] of this.#calledBy) table.#calledBy.set(name, new Set(owners));
    for (const [folder, owner] of this.#skillOwners) table.#skillOwners.set(folder, owner);
    for (const [folder, users] of this.#folderUsers) table.#folderUsers.set(folder, new Set(users));
    for (const [owner, { uris, templates }] of this.#spaces)
      table.#spaces.set(owner, { uris: new Set(uris), templates: [...templates] });
    return table;
  }

  /** Takes the first of these names that is free. */
  name(kind: string, candidates: string[]): string | undefined {
    const free = candidates.find((name) => !this.#names.has(`${kind} ${name}`));
    if (free !== undefined) this.#names.add(`${kind} ${free}`);
    return free;
  }

  /** Notes that an owner's views may call a tool by this name. */
  expectCalls(owner: string, name: string): void {
    this.#calledBy.getOrInsert(name, new Set()).add(owner);
  }

  /** Whether a view's call by this name could be meant for, or reach, another owner's tool. */
  contested(name: string): boolean {
    return this.#names.has(`tool ${name}`) || (this.#calledBy.get(name)?.size ?? 0) > 1;
  }

  /** Takes a URI, unless another owner's resource or template answers to it. */
  uri(owner: string, uri: string): boolean {
    const taken = this.#others(owner).some(({ templates }) =>
      templates.some(({ has }) => has(uri)),
    );
    return !taken && this.skill(owner, uri);
  }

  /**
   * Takes a URI even if a template answers to it, as many servers with skills list `skill://{+path}`.
   * A `SKILL.md` takes its folder too, so that no other owner can stand in for one of its files.
   */
  skill(owner: string, uri: string): boolean {
    const folders = uri.startsWith('skill://') ? foldersOf(uri) : [];
    const root = folders.length > 0 && uri.endsWith('/SKILL.md') && skillRoot(uri);
    const holders = [
      ...folders.map((folder) => this.#skillOwners.get(folder) ?? owner),
      ...((root && this.#folderUsers.get(root)) || []),
    ];
    if (holders.some((one) => one !== owner) || this.name('uri', [uri]) === undefined) return false;
    if (root) this.#skillOwners.set(root, owner);
    for (const folder of folders) this.#folderUsers.getOrInsert(folder, new Set()).add(owner);
    this.#spaceOf(owner).uris.add(uri);
    return true;
  }

  /** Takes a template, unless some of its URIs are another owner's. */
  template(owner: string, template: string): boolean {
    const matches = lazyMatcher(template);
    const sample = template.replace(/\{([/.]?)[^{}]*\}/g, '$1x');
    const has = (uri: string) => uri === sample || matches(uri);
    const taken = this.#others(owner).some(
      ({ uris, templates }) =>
        templates.some((one) => one.has(sample) || has(one.sample)) || uris.values().some(has),
    );
    if (taken || this.name('template', [template]) === undefined) return false;
    this.#spaceOf(owner).templates.push({ sample, has });
    return true;
  }

  #spaceOf(owner: string) {
    return this.#spaces.getOrInsertComputed(owner, () => ({ uris: new Set(), templates: [] }));
  }

  #others(owner: string) {
    const own = this.#spaces.get(owner);
    return this.#spaces.values().filter((space) => space !== own);
  }
}
