import { isExactNumber } from '@plugdeck/core/worker';
import { quoted } from '../names.ts';
import { INEXACT, typeForDigits } from './readings.ts';

// An object with more keys than this is a lookup table, not a record.
const MAX_FIELDS = 200;
const MAX_DEPTH = 16;

/** Whether a parsed value is a JSON object. */
export const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value) && !isExactNumber(value);

const isNumber = (value: unknown) => typeof value === 'number' || isExactNumber(value);

/** The SQL type of all the values at one place in a JSON file. */
export class JsonType {
  readonly #kinds = new Set<string>();
  readonly #fields = new Map<string, JsonType>();
  readonly #depth: number;
  #items?: JsonType;
  #digits = 0;
  #scale = 0;
  #sql?: string;

  constructor(depth = 0) {
    this.#depth = depth;
  }

  /** Widens the type to hold `value` too. */
  add(value: unknown): void {
    if (value === null || value === undefined) return;
    const inner = () => new JsonType(this.#depth + 1);
    if (isNumber(value)) {
      const [, whole = '', fraction = '', exponent = 0] =
        /(\d+)(?:\.(\d+))?(?:e(.+))?/i.exec(JSON.stringify(value)) ?? [];
      this.#digits = Math.max(this.#digits, whole.length + Number(exponent));
      this.#scale = Math.max(this.#scale, fraction.length - Number(exponent));
      this.#kinds.add('number');
    } else if (typeof value !== 'object' || this.#depth >= MAX_DEPTH) {
      this.#kinds.add(typeof value);
    } else if (Array.isArray(value)) {
      this.#kinds.add('list');
      for (const item of value) (this.#items ??= inner()).add(item);
    } else {
      this.#kinds.add('struct');
      for (const [key, field] of Object.entries(value)) {
        if (this.#fields.size <= MAX_FIELDS)
          this.#fields.getOrInsertComputed(key, inner).add(field);
      }
    }
  }

  /** What to know if the values could not keep their own type. */
  get note(): string | undefined {
    if (this.#kinds.size > 1) return 'is text, as it mixes kinds of JSON value';
    return this.#kinds.has('number') ? INEXACT[this.sql] : undefined;
  }

  /** Ask only once every value was added. */
  get sql(): string {
    return (this.#sql ??= this.#typeName() ?? 'VARCHAR');
  }

  /** `value` with its numbers as strings, because DuckDB's JSON parser would round them. */
  encode(value: unknown): unknown {
    if (value === null || value === undefined) return null;
    if (typeof value === 'string') return value.toWellFormed();
    if (this.sql === 'VARCHAR' || isNumber(value)) return JSON.stringify(value);
    if (Array.isArray(value)) return value.map((item) => this.#items?.encode(item));
    if (!isObject(value)) return value;
    return Object.fromEntries(
      Object.entries(value).map(([key, field]) => [key, this.#fields.get(key)?.encode(field)]),
    );
  }

  #typeName() {
    const kind = [...this.#kinds].join();
    if (kind === 'boolean') return 'BOOLEAN';
    if (kind === 'number') return typeForDigits(this.#digits, this.#scale);
    if (kind === 'list') return `${this.#items?.sql ?? 'VARCHAR'}[]`;
    const { size } = this.#fields;
    // A struct's fields need names, which differ by more than their case.
    const names = new Set(
      this.#fields
        .keys()
        .filter(Boolean)
        .map((key) => key.toLowerCase()),
    );
    if (kind !== 'struct' || size === 0 || size > MAX_FIELDS || names.size < size) return undefined;
    const fields = [...this.#fields].map(([key, type]) => `${quoted(key)} ${type.sql}`);
    return `STRUCT(${fields.join(', ')})`;
  }
}
