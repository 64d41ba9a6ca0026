import { hash } from 'node:crypto';
import type * as z from 'zod';
import { parseExactJson } from '../json/exact.ts';
import { isRecord } from '../validation/json-schema.ts';

/**
 * Private texts that outlive a process, until they expire. Changes to one key land in order. A
 * method rejects if the storage cannot be used, so `undefined` always means that there is none.
 */
export interface Storage {
  get(kind: string, key: string): Promise<string | undefined>;
  set(kind: string, key: string, text: string, ms: number): Promise<void>;
  delete(kind: string, key: string): Promise<void>;
}

/** One stored format. Raise `version` when an older release would misread a record. */
export interface Format<Value> {
  kind: string;
  version: number;
  schema: z.ZodType<Value>;
}

// An id comes from a client, and may be all that it takes to use what it names.
const keyOf = (id: string) => hash('sha256', id);

/** The stored records of one format. Without a storage, nothing is kept. */
export class Records<Value extends object> {
  readonly #storage?: Storage;
  readonly #format: Format<Value>;

  constructor(storage: Storage | undefined, format: Format<Value>) {
    this.#storage = storage;
    this.#format = format;
  }

  /** A damaged record, or one of another version, counts as none. */
  async get(id: string): Promise<Value | undefined> {
    const { kind, version, schema } = this.#format;
    const text = await this.#storage?.get(kind, keyOf(id));
    if (text === undefined) return undefined;
    try {
      const stored = parseExactJson(text);
      return isRecord(stored) && stored.version === version ? schema.parse(stored) : undefined;
    } catch {
      return undefined;
    }
  }

  /** Keeps a record for `ms`. */
  async set(id: string, value: Value, ms: number): Promise<void> {
    const { kind, version } = this.#format;
    const text = JSON.stringify({ version, ...value });
    await this.#storage?.set(kind, keyOf(id), text, Math.max(1, Math.ceil(ms)));
  }

  async delete(id: string): Promise<void> {
    await this.#storage?.delete(this.#format.kind, keyOf(id));
  }
}
