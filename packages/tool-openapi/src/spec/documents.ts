import { unescape } from 'node:querystring';
import { ToolError, messageOf } from '@plugdeck/core/worker';
import { type Node, isNode, nodeOf } from './values.ts';

/** A file's text, or why it cannot be had. */
export type SpecFile = string | { error: string };

const MAX_HOPS = 32;

async function parse(text: string): Promise<unknown> {
  try {
    return JSON.parse(text);
  } catch {
    // YAML also reads JSON, and says on which line it is broken.
    const { CORE_SCHEMA, YAMLException, load, mergeTag } = await import('js-yaml');
    try {
      return load(text, { schema: CORE_SCHEMA.withTags(mergeTag), maxTotalMergeKeys: 1e6 });
    } catch (error) {
      if (!(error instanceof YAMLException)) throw error;
      // Not its message, which quotes the file.
      const line = error.mark ? ` on line ${error.mark.line + 1}` : '';
      throw new ToolError(`It is neither JSON nor YAML: ${error.reason}${line}.`);
    }
  }
}

/** Makes a neighbour's references absolute, so that they mean the same wherever they are used. */
function anchor(value: unknown, address: string, seen = new Set<object>()) {
  if (typeof value !== 'object' || value === null || seen.has(value)) return;
  seen.add(value);
  if (isNode(value) && typeof value.$ref === 'string') {
    value.$ref = URL.parse(value.$ref, address)?.href ?? value.$ref;
  }
  for (const child of Object.values(value)) anchor(child, address, seen);
}

/** A spec and its neighbouring files. It follows references, and reads nothing itself. */
export class Documents {
  /** The files that references have led to, and that were not given. */
  readonly wanted = new Set<string>();
  readonly address: string;
  readonly root: Node;
  readonly #parsed: Map<string, unknown>;
  readonly #targets = new Map<string, unknown>();

  private constructor(address: string, parsed: Map<string, unknown>) {
    this.address = address;
    this.#parsed = parsed;
    const root = parsed.get(address);
    if (root instanceof Error) throw root;
    this.root = this.resolve(root);
  }

  static async parse(address: string, files: Map<string, SpecFile>): Promise<Documents> {
    const parsed = new Map<string, unknown>();
    for (const [own, file] of files) {
      const value =
        typeof file === 'string'
          ? await parse(file).catch((error: unknown) => new ToolError(messageOf(error)))
          : new ToolError(file.error);
      if (own !== address) anchor(value, own);
      parsed.set(own, value);
    }
    return new Documents(address, parsed);
  }

  /** What a `$ref` points at. In a file that is still wanted, that is `{}`. */
  target(reference: string): unknown {
    return this.#targets.getOrInsertComputed(reference, () => this.#find(reference));
  }

  /** An object that may be a reference. Keys beside `$ref` beat those of its target. */
  resolve(value: unknown): Node {
    let node = nodeOf(value);
    for (let hops = 0; typeof node.$ref === 'string'; hops++) {
      const { $ref, ...own } = node;
      if (hops === MAX_HOPS) throw this.#broken(node.$ref, 'It leads back to itself.');
      node = { ...nodeOf(this.target($ref)), ...own };
    }
    return node;
  }

  #find(reference: string): unknown {
    const url = URL.parse(reference, this.address);
    if (!url) throw this.#broken(reference, 'It is not an address.');
    const pointer = url.hash.slice(1);
    url.hash = '';
    if (!this.#parsed.has(url.href)) {
      this.wanted.add(url.href);
      return {};
    }
    let value = this.#parsed.get(url.href);
    if (value instanceof Error) throw this.#broken(reference, value.message);
    const [anchorName, ...steps] = unescape(pointer).split('/');
    if (anchorName) throw this.#broken(reference, 'Only JSON pointers (#/…) are read.');
    for (const step of steps) {
      const key = step.replaceAll('~1', '/').replaceAll('~0', '~');
      const holder = Object(value);
      if (!Object.hasOwn(holder, key)) throw this.#broken(reference, 'Nothing is there.');
      value = holder[key];
    }
    return value;
  }

  #broken(reference: string, why: string) {
    const shown = reference.replace(new URL('.', this.address).href, '').slice(0, 200);
    return new ToolError(`The $ref "${shown}" cannot be followed. ${why}`);
  }
}
