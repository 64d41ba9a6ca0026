import { type Call, type DataSource, FairQueue, ToolError } from '@plugdeck/core';
import type { Address } from './address.ts';
import type { SourceSettings } from './config.ts';
import type { Caps, Engine, Job, Param, Snapshot, Transaction, WriteRequest } from './engine.ts';
import {
  type Catalog,
  type Relation,
  type Select,
  loginRow,
  selectFrom,
} from './schema/catalog.ts';
import { FILES_WORKER, SQLITE_WORKER } from './worker-files.ts';

const ENGINE_NAMES = {
  postgres: 'PostgreSQL',
  mysql: 'MySQL/MariaDB',
  sqlite: 'SQLite',
  files: 'DuckDB over data files',
};

async function load(address: Address, settings: SourceSettings) {
  if (address.kind === 'files') {
    return (await import('./files/engine.ts')).open(address.path, settings, FILES_WORKER);
  }
  if (address.kind === 'sqlite') {
    const { open, catalog } = await import('./sqlite/engine.ts');
    return { engine: open(address, settings, SQLITE_WORKER), catalog };
  }
  const { open, catalog } = await (address.kind === 'postgres'
    ? import('./postgres/engine.ts')
    : import('./mysql/engine.ts'));
  return { engine: open(address, settings), catalog };
}

/** Who asks, and what cancels the request. */
export type Requester = Pick<Call, 'caller' | 'signal'>;

function cleaned<Request extends { sql: string; params: readonly Param[] }>(request: Request) {
  const { sql, params } = request;
  // JSON has rounded such a number before it reaches us.
  const at = params.findIndex((value) => Number.isInteger(value) && !Number.isSafeInteger(value));
  if (at >= 0) {
    throw new ToolError(
      `Parameter ${at + 1} is too large for an exact number. Pass it as a string.`,
    );
  }
  // A statement copied from a file may begin with its byte order mark.
  return { ...request, sql: sql.replace(/^\uFEFF/, '') };
}

/** One named database. Its driver loads, and it connects, on first use. */
export class Source implements DataSource {
  /** The name with the engine and the description, for the model. */
  readonly label: string;
  /** Said in every answer from this source. */
  readonly warning?: string;
  readonly kind: Address['kind'];
  readonly caps: Caps;
  readonly #address: Address;
  /** Everything that reaches the engine waits here, so that callers share it fairly. */
  readonly #queue: FairQueue;
  #loaded?: Promise<{ engine: Engine; catalog: Catalog }>;
  readonly name: string;
  readonly uri: string;
  readonly settings: SourceSettings;

  constructor(name: string, address: Address, settings: SourceSettings) {
    this.name = name;
    this.uri = `db://${name}/`;
    this.settings = settings;
    this.#address = address;
    this.kind = address.kind;
    const { maxRows, maxBytes, maxCellChars, connections } = settings;
    this.caps = { rows: maxRows, bytes: maxBytes, cellChars: maxCellChars };
    this.#queue = new FairQueue({
      concurrency: connections,
      spare: connections,
      busy: () => new ToolError(`Too many queries are waiting for "${name}". Try again shortly.`),
    });
    const about = [ENGINE_NAMES[address.kind], settings.description].filter(Boolean);
    this.label = `${name} (${about.join(': ')})`;
    if (address.kind === 'sqlite' && address.path === undefined) {
      this.warning = 'This is made-up sample data: no database is configured.';
    }
  }

  /** Runs a caller's query. */
  async run(sql: string, params: Param[], call: Requester, more?: Partial<Job>): Promise<Snapshot> {
    const job: Job = { mode: 'read', ...cleaned({ sql, params }), caps: this.caps, ...more };
    const { engine } = await this.#load();
    return this.#queue.run(() => engine.run(job, call.signal), call);
  }

  /** Checks and runs a caller's writes. */
  async writer(call: Requester) {
    const { writer } = (await this.#load()).engine;
    if (!writer || !this.settings.write)
      throw new ToolError(`The source "${this.name}" is read-only.`);
    return {
      check: (request: WriteRequest) =>
        this.#queue.run(() => writer.check(cleaned(request), call.signal), call),
      run: (transaction: Transaction) =>
        this.#queue.run(() => writer.run(transaction, call.signal), call),
    };
  }

  /** Questions about the schema and the login. */
  async schema(call: Requester) {
    const { engine, catalog } = await this.#load();
    const direct = selectFrom(engine, call.signal);
    const select: Select = (...query) => this.#queue.run(() => direct(...query), call);
    return {
      select,
      list: () => catalog.list(select),
      define: (relations: Relation[], all: Relation[]) => catalog.define(select, relations, all),
      search: (all: Relation[], pattern: string) => catalog.search?.(select, pattern, all),
      async login() {
        const [login] = await select(loginRow, catalog.login);
        return { ...login, protection: engine.protection?.() };
      },
    };
  }

  /** The URI of each table and view, for access rules. */
  async parts(signal: AbortSignal): Promise<string[]> {
    const schema = await this.schema({ caller: { id: 'access rules' }, signal });
    return (await schema.list()).map(({ sql }) => `${this.uri}tables/${sql}`);
  }

  async close(): Promise<void> {
    this.#queue.clear(new ToolError('The server is shutting down.'));
    (await this.#loaded)?.engine.close();
  }

  #load() {
    return (this.#loaded ??= load(this.#address, this.settings));
  }
}
