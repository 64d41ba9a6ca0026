import { accessSync, constants, existsSync, readFileSync, statSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { messageOf } from '@plugdeck/core';
import { StartupError, isRecord, parseJsonc, readTextFile } from '@plugdeck/core/host';
import { writeFileSync } from 'atomically';
import { setInJson } from './json-edit.js';
import { parseToml, setInToml } from './toml-edit.js';
import { valueAt, withValue } from './values.js';

const FORMATS = {
  json: { parse: parseJsonc, set: setInJson },
  toml: { parse: parseToml, set: setInToml },
};

const BOM = '\uFEFF';

// A file of servers holds their keys.
const PRIVATE = 0o600;

// An emptied table and no table mean the same.
const pruned = (data: unknown): unknown =>
  isRecord(data)
    ? Object.fromEntries(
        Object.entries(data)
          .map(([key, value]) => [key, pruned(value)])
          .filter(([, value]) => !isDeepStrictEqual(value, {})),
      )
    : data;

/** A config file that a person keeps. Edits leave its other text exactly as it is. */
export class Document {
  text: string;
  data: Record<string, unknown>;
  /** Whether it is saved with a byte order mark. */
  bom: boolean;
  /** Its permissions. */
  mode: number;
  readonly #original?: string;

  /** Reads the file, which need not exist. One that cannot be parsed is an error. */
  constructor(
    readonly path: string,
    readonly format: keyof typeof FORMATS,
  ) {
    const exists = existsSync(path);
    this.text = exists ? readTextFile(path) : '';
    this.data = FORMATS[format].parse(this.text, path);
    this.#original = exists ? readFileSync(path, 'utf8') : undefined;
    this.bom = this.#original?.startsWith(BOM) ?? false;
    this.mode = exists ? statSync(path).mode & 0o777 : PRIVATE;
  }

  /** Sets an entry under a top key, or removes it with `undefined`. Only what differs is rewritten. */
  set(key: string, entries: Record<string, unknown>): void {
    const { parse, set } = FORMATS[this.format];
    if (!isRecord(this.data[key] ?? {})) {
      throw new StartupError(`${this.path}: "${key}" must hold servers by name, in { }.`);
    }
    const update = (text: string, path: string[], next: unknown): string => {
      const old = valueAt(this.data, path);
      if (isDeepStrictEqual(old, next)) return text;
      if (!isRecord(old) || !isRecord(next)) return set(text, path, next);
      return Object.keys({ ...old, ...next }).reduce(
        (edited, name) => update(edited, [...path, name], valueAt(next, [name])),
        text,
      );
    };
    let { text } = this;
    let expected: unknown = this.data;
    for (const [name, entry] of Object.entries(entries)) {
      text = update(text, [key, name], entry);
      expected = withValue(expected, [key, name], entry);
    }
    // The file is somebody else's, so an edit counts only if it reads back as it was meant.
    try {
      const data = parse(text, this.path);
      if (isDeepStrictEqual(pruned(data), pruned(expected)))
        return void Object.assign(this, { text, data });
    } catch {}
    throw new StartupError(`Cannot edit "${key}" as ${this.path} writes it. Edit it by hand.`);
  }

  /** Writes the file in one step, after a copy of the old one. Says what it did. */
  save(backup = `${this.path}.plugdeck.bak`): { changed: boolean; backup?: string } {
    const [original, next] = [this.#original, (this.bom ? BOM : '') + this.text];
    if (next === (original ?? '')) return { changed: false };
    try {
      if (original !== undefined) {
        // A rename would get past a read-only file, and over what its client has just written.
        accessSync(this.path, constants.W_OK);
        writeFileSync(backup, original, { mode: PRIVATE });
        if (readFileSync(this.path, 'utf8') !== original) {
          throw new Error('Another program has just changed it. Run this again.');
        }
      }
      writeFileSync(this.path, next, { mode: this.mode });
    } catch (error) {
      throw new StartupError(`Cannot write ${this.path}. ${messageOf(error)}`);
    }
    return { changed: true, backup: original === undefined ? undefined : backup };
  }
}
