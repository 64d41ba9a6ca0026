import type { IncomingMessage } from 'node:http';
import type { CallRecord, Caller } from '@plugdeck/core';
import { type HttpError, type Secrets, writeLog } from '@plugdeck/core/host';
import { profileOf } from '../access/callers.ts';

// A system call for each line would cost a good part of a small call, so lines go out together.
const FLUSH_MS = 100;
const FLUSH_LENGTH = 32 * 1024;
const LONGEST_NAME = 500;
const LONGEST_ARGUMENTS = 4000;

// Text is searched for secrets this far, so that one which crosses the cut is still found whole.
const SCANNED = 32 * 1024;

const quote = JSON.stringify;
const cut = (text: string, most: number) => (text.length > most ? `${text.slice(0, most)}…` : text);

/** The part of a value that can reach the log. JSON in a string is opened, to find its secrets. */
function shortened(value: unknown): unknown {
  if (Array.isArray(value)) return value.slice(0, LONGEST_ARGUMENTS);
  if (typeof value !== 'string') return value;
  const text = value.slice(0, SCANNED);
  try {
    return /^\s*[{[]/.test(text) ? JSON.parse(text) : text;
  } catch {
    return text;
  }
}

function who(caller: Caller | undefined) {
  const profile = caller && profileOf(caller);
  return (
    (caller ? `"caller":${quote(caller.id)},` : '') +
    (profile ? `"profile":${quote(profile.name)},` : '')
  );
}

/** One JSON line for every call and every refused request. */
export class Audit {
  #lines = '';
  #timer?: NodeJS.Timeout;
  #stamp = { at: 0, text: '' };
  readonly #secrets: Secrets;
  readonly #withArguments: boolean;
  readonly #write;

  constructor(secrets: Secrets, withArguments: boolean, write = writeLog) {
    this.#secrets = secrets;
    this.#withArguments = withArguments;
    this.#write = write;
  }

  readonly call = ({ kind, target, args, entry, caller, outcome, ms }: CallRecord): void => {
    // A name that is not the catalog's is the caller's own text, and may hold a secret.
    const name = entry?.name === target ? target : this.#safe(target);
    const plugin = entry ? `"plugin":${quote(entry.plugin)},` : '';
    const actsAs = /^(?:denied|refused)$/.test(outcome) ? undefined : entry?.actsAs?.();
    const as = actsAs ? `"as":${quote(actsAs)},` : '';
    const shown = this.#withArguments ? `,"arguments":${this.#arguments(args)}` : '';
    this.#add(
      `"level":"info","msg":"call",${who(caller)}"kind":"${kind}","name":${quote(name)},${plugin}${as}` +
        `"outcome":"${outcome}","ms":${Math.round(ms * 100) / 100}${shown}`,
    );
  };

  refusal(request: IncomingMessage, { status, message }: HttpError, caller?: Caller): void {
    const { method, url = '', socket, headers } = request;
    const fields = {
      method,
      path: this.#safe(url.replace(/\?.*/s, '')),
      status,
      reason: message,
      address: socket.remoteAddress,
      forwardedFor: headers['x-forwarded-for'] && this.#safe(String(headers['x-forwarded-for'])),
    };
    this.#add(`"level":"warn","msg":"refused",${who(caller)}${quote(fields).slice(1, -1)}`);
  }

  readonly flush = (): void => {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    if (this.#lines) this.#write(this.#lines);
    this.#lines = '';
  };

  #add(fields: string) {
    const at = Date.now();
    if (at !== this.#stamp.at) this.#stamp = { at, text: new Date(at).toISOString() };
    this.#lines += `{"time":"${this.#stamp.text}",${fields}}\n`;
    if (this.#lines.length >= FLUSH_LENGTH) this.flush();
    else this.#timer ??= setTimeout(this.flush, FLUSH_MS).unref();
  }

  #safe(text: string) {
    return cut(this.#secrets.redact(text.slice(0, SCANNED)), LONGEST_NAME);
  }

  #arguments(args: object) {
    let left = LONGEST_ARGUMENTS;
    const json = JSON.stringify(args, (key, value: unknown) => {
      // What would be cut off is not worth searching for secrets.
      if (left < 0) return undefined;
      const shown = this.#secrets.replacer(key, shortened(value));
      left -= typeof shown === 'string' ? shown.length + 1 : 1;
      return shown;
    });
    return json.length > LONGEST_ARGUMENTS ? quote(cut(json, LONGEST_ARGUMENTS)) : json;
  }
}
