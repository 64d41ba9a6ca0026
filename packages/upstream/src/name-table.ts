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
    if (taken || this.name('uri', [uri]) === undefined) return false;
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
