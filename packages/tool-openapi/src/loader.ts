import { setImmediate as nextTurn } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { type Deck, type Finding, ToolError, messageOf } from '@plugdeck/core';
import { type WorkerPool, WorkerStopped } from '@plugdeck/core/process';
import type { Api } from './api.ts';
import type { Compiled, Operation } from './operation.ts';
import { SpecFiles, explain } from './spec-files.ts';
import type { Job, Outcome } from './spec/compile.ts';
import { addOperation } from './tools/call-operation.ts';

const COMPILE_MS = 60_000;
const MAX_ROUNDS = 32;
const FIRST_RETRY_MS = 5000;
const LAST_RETRY_MS = 300_000;
const TOOLS_PER_TURN = 400;

/** Reads one API's spec and adds its tools. It tries again, ever more slowly, until that works. */
export class Loader {
  readonly spec: URL;
  readonly #api: Api;
  readonly #deck: Deck;
  readonly #pool: WorkerPool<Job, Outcome>;
  #attempt?: Promise<Finding[]>;
  #retry?: NodeJS.Timeout;
  #failures = 0;
  #closed = false;

  constructor(api: Api, deck: Deck, pool: WorkerPool<Job, Outcome>) {
    const { spec } = api.settings;
    const url = /^(?:https?|file):/i.test(spec) ? URL.parse(spec) : null;
    this.spec = url ?? pathToFileURL(deck.resolvePath(spec));
    this.#api = api;
    this.#deck = deck;
    this.#pool = pool;
  }

  /** Loads the spec, unless that is done or under way, and says how it went. It never rejects. */
  load(): Promise<Finding[]> {
    return (this.#attempt ??= this.#compile().then(
      (compiled) => this.#serve(compiled),
      (error: unknown) => this.#fail(error),
    ));
  }

  close(): void {
    this.#closed = true;
    clearTimeout(this.#retry);
  }

  async #compile(): Promise<Compiled> {
    const { name: api, settings, credentials, http } = this.#api;
    const { write, include, exclude } = settings;
    const url =
      settings.url && Object.assign(new URL(settings.url), { username: '', password: '' });
    const isAtApi = !url || url.origin === this.spec.origin;
    const reader = new SpecFiles(this.spec, http, isAtApi ? credentials.shared : {});
    await reader.readRoot();
    const { address, files } = reader;
    if (!url && new URL(address).origin !== this.spec.origin) {
      throw new ToolError(
        'It redirects to another origin, so its server is not trusted. Set "url".',
      );
    }
    const job = {
      api,
      address,
      files,
      write,
      include,
      exclude,
      headers: Object.keys(credentials.all),
    };
    for (let round = 0; round < MAX_ROUNDS && !this.#closed; round++) {
      const outcome = await this.#pool.run(
        { ...job, url: url && url.href },
        { timeoutMs: COMPILE_MS },
      );
      if (!('wanted' in outcome)) return outcome;
      await reader.readNeighbours(outcome.wanted);
    }
    throw new ToolError(`Its references lead more than ${MAX_ROUNDS} files deep.`);
  }

  async #serve({ url, operations, withheld, problems }: Compiled): Promise<Finding[]> {
    const { name, settings } = this.#api;
    let served = 0;
    for (const json of operations) {
      const operation: Operation = JSON.parse(json);
      try {
        addOperation(this.#deck, this.#api, settings.url ?? url, operation);
        if (++served % TOOLS_PER_TURN === 0) await nextTurn();
      } catch (error) {
        problems.push(`${operation.name} is not served. ${messageOf(error)}`);
      }
    }
    for (const problem of problems) this.#deck.log.warn(`${name}: ${problem}`);
    const more = withheld > 0 ? ` With "write": true there would be ${withheld} more.` : '';
    const fix = 'Correct the spec or the config. "exclude" leaves an operation out on purpose.';
    return [
      {
        ok: served > 0,
        message: `${name}: ${served} operation${served === 1 ? '' : 's'} at ${url}.${more}`,
      },
      ...problems.map((problem) => ({ ok: false, message: `${name}: ${problem}`, fix })),
    ];
  }

  #fail(error: unknown): Finding[] {
    const { protocol, origin, pathname } = this.spec;
    const where = protocol === 'file:' ? this.#api.settings.spec : origin + pathname;
    const why =
      error instanceof WorkerStopped ? 'It takes too much time or memory.' : explain(error);
    const message = `${this.#api.name}: the spec ${where} was not loaded. ${why}`;
    this.#attempt = undefined;
    clearTimeout(this.#retry);
    if (!this.#closed) {
      if (this.#failures === 0) this.#deck.log.error(message);
      const waitMs = Math.min(FIRST_RETRY_MS * 2 ** this.#failures++, LAST_RETRY_MS);
      this.#retry = setTimeout(() => void this.load(), waitMs).unref();
    }
    return [{ ok: false, message, fix: 'Check "spec" and "url". A running server tries again.' }];
  }
}
