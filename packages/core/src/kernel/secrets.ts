import { isRecord } from '../validation/json-schema.ts';

const HIDDEN = '[hidden]';

/** Names of fields and variables whose values are secret. */
export const SECRET_NAME =
  /pass(?:word|wd|phrase)|secret|(?<!progress|max)token$|api[-_]?key|[-_]key$|authorization|cookie|credential|requestState/i;

// As a field these are secret too. As a variable, `PWD` is a folder.
const SECRET_FIELD = new RegExp(
  `${SECRET_NAME.source}|^(?:pass|pwd|auth|jwt|tokens)$|(?:private|access)Key`,
  'i',
);

// A result's text is often JSON itself.
const JSON_FIELD = /"([\w-]{1,64})"\s{0,8}:\s{0,8}"(?:[^"\\]|\\.){1,4096}"/g;

// Shorter values occur in ordinary words, and hiding those would show what the secret is.
const SHORTEST = 4;
const KEPT = 10_000;

/** The secrets that the server knows of, and the removal of them from text. */
export class Secrets {
  readonly #values = new Set<string>();
  #longestFirst: string[] = [];

  add(value: string | undefined): void {
    if (value === undefined || value.length < SHORTEST || this.#values.has(value)) return;
    const urlEncoded = encodeURIComponent(Buffer.from(value).toString());
    for (const form of [value, urlEncoded, JSON.stringify(value).slice(1, -1)]) {
      this.#values.add(form);
    }
    // Refreshed tokens keep coming; the earliest secrets are the configured ones, and stay.
    if (this.#values.size > KEPT) {
      for (const old of [...this.#values].slice(KEPT / 2, KEPT * 0.75)) this.#values.delete(old);
    }
    this.#longestFirst = [...this.#values].sort((a, b) => b.length - a.length);
  }

  /** Hides known secrets, and whatever has the form of a credential. */
  redact(text: string): string {
    return this.#longestFirst
      .reduce((rest, secret) => rest.replaceAll(secret, HIDDEN), text)
      .replace(/(:\/\/[^\s/:@]{0,256}:)[^\s/]{1,1024}@/g, `$1${HIDDEN}@`)
      .replace(/\bpdk_[\w-]{43}/g, HIDDEN)
      .replace(JSON_FIELD, (all, key: string) =>
        SECRET_FIELD.test(key) ? `"${key}":"${HIDDEN}"` : all,
      )
      .replace(/\b(Bearer )[\w.~+/=-]{16,}/g, `$1${HIDDEN}`)
      .replace(/\b(Authorization: ?Basic )[\w+/=]+/gi, `$1${HIDDEN}`)
      .replace(/((?:[?&;]key|password|token|secret|api[-_]?key)=)[^\s&;"]+/gi, `$1${HIDDEN}`);
  }

  /** A `JSON.stringify` replacer that hides secret fields and text, and keeps errors readable. */
  readonly replacer = (key: string, value: unknown): unknown => {
    if (value instanceof Error) return { stack: value.stack ?? value.message, cause: value.cause };
    if (typeof value === 'bigint') return String(value);
    if (value === undefined || typeof value === 'boolean') return value;
    if (SECRET_FIELD.test(key)) return HIDDEN;
    return typeof value === 'string' ? this.redact(value) : withoutNamedSecrets(value);
  };
}

const namesSecret = (text: unknown) =>
  typeof text === 'string' && /^[\w.-]{1,64}$/.test(text) && SECRET_FIELD.test(text);

/** Hides a value that its neighbour names: `{ name, value }`, `[name, value]` or `--name value`. */
function withoutNamedSecrets(value: unknown): unknown {
  if (Array.isArray(value))
    return value.map((one, at) => (namesSecret(value[at - 1]) ? HIDDEN : one));
  if (!isRecord(value)) return value;
  const { name, key, value: named } = value;
  return named !== undefined && [name, key].some(namesSecret) ? { ...value, value: HIDDEN } : value;
}
