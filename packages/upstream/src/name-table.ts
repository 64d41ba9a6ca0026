import { matcher } from '@plugdeck/core/host';

interface Space {
  owner: string;
  /** A template's text without its variables. */
  sample: string;
  has(uri: string): boolean;
}

/** Who has which name and URI. The first to claim one keeps it. */
export class NameTable {
  readonly #names = new Set<string>();
  readonly #uris = new Map<string, string>();
  readonly #spaces: Space[] = [];

  /** Takes the first of these names that is free. */
  name(kind: string, candidates: string[]): string | undefined {
    const free = candidates.find((name) => !this.#names.has(`${kind} ${name}`));
    if (free !== undefined) this.#names.add(`${kind} ${free}`);
    return free;
  }

  /** Takes a URI, unless another owner's resource or template answers to it. */
  uri(owner: string, uri: string): boolean {
    if (this.#uris.has(uri) || this.#spaces.some((one) => one.owner !== owner && one.has(uri)))
      return false;
    this.#uris.set(uri, owner);
    return true;
  }

  /** Takes a template, unless some of its URIs are another owner's. */
  template(owner: string, template: string): boolean {
    const match = matcher(template);
    const [sample, start] = [
      template.replace(/\{([/.]?)[^}]*\}/g, '$1x'),
      template.split('{', 1)[0] ?? '',
    ];
    const has = (uri: string) =>
      uri === sample || (uri.startsWith(start) && match(uri) !== undefined);
    const taken =
      this.#spaces.some((one) => one.owner !== owner && (one.has(sample) || has(one.sample))) ||
      [...this.#uris].some(([uri, holder]) => holder !== owner && has(uri));
    if (taken || this.name('resource', [template]) === undefined) return false;
    this.#spaces.push({ owner, sample, has });
    return true;
  }
}
