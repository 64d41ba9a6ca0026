import { readFile, realpath, stat } from 'node:fs/promises';
import { dirname, isAbsolute, relative, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { ToolError, messageOf } from '@plugdeck/core';
import type { HttpClient } from '@plugdeck/core/outbound';
import { decode } from './decode.ts';
import type { SpecFile } from './spec/documents.ts';

const MAX_BYTES = 50_000_000;
const MAX_FILES = 5000;
const READS_AT_ONCE = 8;
const FETCH_MS = 30_000;

async function readLocal(path: string) {
  const stats = await stat(path);
  if (!stats.isFile()) throw new ToolError('It is not a file.');
  if (stats.size > MAX_BYTES) throw new ToolError(`It is over ${MAX_BYTES / 1e6} MB.`);
  return decode(await readFile(path));
}

function isSpecFileIn(folder: string, path: string) {
  const inside = relative(folder, path);
  const isHidden = inside.split(sep).some((part) => part.startsWith('.'));
  return !isHidden && !isAbsolute(inside) && /\.(?:json|ya?ml)$/i.test(inside);
}

/** Reads a spec, and those files that it may refer to: the ones in its folder, or on its origin. */
export class SpecFiles {
  readonly files = new Map<string, SpecFile>();
  /** The spec's URL, after any redirect and without a password. */
  address = '';
  readonly #spec: URL;
  readonly #http: HttpClient;
  readonly #headers: Record<string, string>;
  #size = 0;

  /** `headers` go only to the spec's own origin. */
  constructor(spec: URL, http: HttpClient, headers: Record<string, string>) {
    this.#spec = spec;
    this.#http = http;
    this.#headers = headers;
  }

  async readRoot(): Promise<void> {
    const { url, text } = await this.#read(this.#spec);
    this.address = url.href.replace(/#.*/, '');
    this.files.set(this.address, text);
  }

  /** Adds these files. One that cannot be read fails only the operations that need it. */
  async readNeighbours(addresses: string[]): Promise<void> {
    if (this.files.size + addresses.length > MAX_FILES) {
      throw new ToolError(`It refers to more than ${MAX_FILES} files.`);
    }
    for (let at = 0; at < addresses.length; at += READS_AT_ONCE) {
      const reads = addresses.slice(at, at + READS_AT_ONCE).map(async (address) => {
        const file = await this.#readNeighbour(new URL(address)).catch((error: unknown) => ({
          error: explain(error),
        }));
        this.files.set(address, file);
      });
      await Promise.all(reads);
      if (this.#size > MAX_BYTES) throw new ToolError(`Its files are over ${MAX_BYTES / 1e6} MB.`);
    }
  }

  async #readNeighbour(url: URL): Promise<string> {
    const root = new URL(this.address);
    const checkOrigin = (to: URL) => {
      if (to.protocol === root.protocol && to.host === root.host) return;
      throw new ToolError("It leads away from the spec's folder or origin.");
    };
    checkOrigin(url);
    if (url.protocol === 'file:') {
      const [spec, path] = [fileURLToPath(root), fileURLToPath(url)];
      // As written, and again behind its links.
      const isAllowed =
        isSpecFileIn(dirname(spec), path) &&
        isSpecFileIn(dirname(await realpath(spec)), await realpath(path));
      if (!isAllowed) {
        throw new ToolError("Only JSON and YAML files in the spec's folder and below are read.");
      }
    }
    return (await this.#read(url, checkOrigin)).text;
  }

  async #read(given: URL, redirect?: (to: URL) => void) {
    const read =
      given.protocol === 'file:'
        ? { url: given, text: await readLocal(fileURLToPath(given)) }
        : await this.#fetch(new URL(given), redirect);
    this.#size += read.text.length;
    return read;
  }

  async #fetch(url: URL, redirect?: (to: URL) => void) {
    const { origin, username, password } = this.#spec;
    const isOwn = url.origin === origin;
    if (isOwn) Object.assign(url, { username, password });
    const reply = await this.#http.request(url, {
      headers: isOwn ? this.#headers : {},
      timeoutMs: FETCH_MS,
      maxBytes: MAX_BYTES,
      redirect,
    });
    return { url: reply.url, text: await decode(reply.bytes, reply.headers.get('content-type')) };
  }
}

/** Why a read failed. */
export function explain(error: unknown): string {
  const isMissing = error instanceof Error && 'code' in error && error.code === 'ENOENT';
  return isMissing ? 'There is no such file.' : messageOf(error);
}
