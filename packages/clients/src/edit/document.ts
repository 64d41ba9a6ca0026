import { accessSync, constants, existsSync, readFileSync, statSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { StartupError, isRecord, parseJsonc, readTextFile } from '@plugdeck/core/host';
import { writeFileSync } from 'atomically';
import { setInJson } from './json-edit.ts';
import { parseToml, setInToml } from './toml-edit.ts';
import { cannotWrite } from './write-error.ts';
import { recordAt, valueAt, withValue } from '../values.ts';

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
  readonly path: string;
  readonly format: keyof typeof FORMATS;

  /** Reads the file, which need not exist. One that cannot be parsed is an error. */
  constructor(path: string, format: keyof typeof FORMATS) {
    this.path = path;
    this.format = format;
    const exists = existsSync(path);
    this.text = exists ? readTextFile(path) : '';
    this.data = FORMATS[format].parse(this.text, path);
    this.#original = exists ? readFileSync(path, 'utf8') : undefined;
    this.bom = this.#original?.startsWith(BOM) ?? false;
    this.mode = exists ? statSync(path).mode & 0o777 : PRIVATE;
  }

  /** Sets entries under a top key, or removes them with `undefined`. It rewrites only what differs. */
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
    if (text === this.text) return;
    // The file is somebody else's, so an edit counts only if it reads back as it was meant.
    const meaning = (data: unknown) => withValue(data, [key], pruned(recordAt(data, [key])));
    try {
      const data = parse(text, this.path);
      if (isDeepStrictEqual(meaning(data), meaning(expected))) {
        Object.assign(this, { text, data });
        return;
      }
    } catch {
      // An edit that breaks the syntax is refused like any other.
    }
    throw new StartupError(`Cannot edit "${key}" as ${this.path} writes it. Edit it by hand.`);
  }

  /** Copies the file as it was read, if there was one. Gives the copy's path. */
  backUp(to = `${this.path}.plugdeck.bak`): string | undefined {
    if (this.#original === undefined) return undefined;
    try {
      // The rename that follows would get past a read-only file.
      accessSync(this.path, constants.W_OK);
      writeFileSync(to, this.#original, { mode: PRIVATE });
      return to;
    } catch (error) {
      throw cannotWrite(this.path, error);
    }
  }

  /** Writes the file in one step, after a copy of the old one. Says what it did. */
  save(backupPath?: string): { changed: boolean; backup?: string } {
    const next = (this.bom ? BOM : '') + this.text;
    if (next === (this.#original ?? '')) return { changed: false };
    const backup = this.backUp(backupPath);
    if (backup && readFileSync(this.path, 'utf8') !== this.#original) {
      throw cannotWrite(this.path, 'Another program has just changed it. Run this again.');
    }
    try {
      writeFileSync(this.path, next, { mode: this.mode });
    } catch (error) {
      throw cannotWrite(this.path, error);
    }
    return { changed: true, backup };
  }
}
