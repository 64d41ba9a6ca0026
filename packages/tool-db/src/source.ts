import { ToolError } from '@plugdeck/core';
import type { Address } from './address.ts';
import type { SourceSettings } from './config.ts';
import type { Engine, Param, Snapshot } from './engine.ts';
import { type Catalog, type Relation, loginRow, selectFrom } from './schema/catalog.ts';

const SQLITE_WORKER = new URL('../dist/workers/sqlite.js', import.meta.url);
const FILES_WORKER = new URL('../dist/workers/files.js', import.meta.url);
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

/** JSON has rounded such a number before it reaches us. */
function refuseRounded(params: readonly Param[]) {
  const at = params.findIndex((value) => Number.isInteger(value) && !Number.isSafeInteger(value));
  if (at < 0) return;
  throw new ToolError(`Parameter ${at + 1} is too large for an exact number. Pass it as a string.`);
}

/** One named database. Its driver loads, and it connects, on first use. */
export class Source {
  /** The name with the engine and the description, for the model. */
  readonly label: string;
  /** Said in every answer from this source. */
  readonly warning?: string;
  readonly kind: Address['kind'];
  readonly #address: Address;
  #loaded?: Promise<{ engine: Engine; catalog: Catalog }>;
  readonly name: string;
  readonly settings: SourceSettings;

  constructor(name: string, address: Address, settings: SourceSettings) {
    this.name = name;
    this.settings = settings;
    this.#address = address;
    this.kind = address.kind;
    const about = [ENGINE_NAMES[address.kind], settings.description].filter(Boolean);
    this.label = `${name} (${about.join(': ')})`;
    if (address.kind === 'sqlite' && address.path === undefined) {
      this.warning = 'This is made-up sample data: no database is configured.';
    }
  }

  /** Runs a caller's statement. */
  async run(
    mode: 'read' | 'write',
    sql: string,
    params: Param[],
    signal: AbortSignal,
  ): Promise<Snapshot> {
    refuseRounded(params);
    const { maxRows: rows, maxBytes: bytes, maxCellChars: cellChars } = this.settings;
    const { engine } = await this.#load();
    // A statement copied from a file may begin with its byte order mark.
    const job = { mode, sql: sql.replace(/^\uFEFF/, ''), params, caps: { rows, bytes, cellChars } };
    return engine.run(job, signal);
  }

  /** Questions about the schema and the login. */
  async schema(signal: AbortSignal) {
    const { engine, catalog } = await this.#load();
    const select = selectFrom(engine, signal);
    return {
      list: () => catalog.list(select),
      define: (relations: Relation[], all: Relation[]) => catalog.define(select, relations, all),
      async login() {
        const [login] = await select(loginRow, catalog.login);
        return { ...login, protection: engine.protection?.() };
      },
    };
  }

  async close(): Promise<void> {
    (await this.#loaded)?.engine.close();
  }

  #load() {
    return (this.#loaded ??= load(this.#address, this.settings));
  }
}
