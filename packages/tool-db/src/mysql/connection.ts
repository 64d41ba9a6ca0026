import { once } from 'node:events';
import { type Socket, connect } from 'node:net';
import { userInfo } from 'node:os';
import { ToolError } from '@plugdeck/core';
import mysql, {
  type Connection as Driver,
  type FieldPacket,
  type QueryError,
  type ResultSetHeader,
} from 'mysql2';
import * as z from 'zod';
import { type ServerAddress, isLoopback } from '../address.ts';
import type { Param } from '../engine.ts';
import { ConnectionLost, SqlError } from '../errors.ts';
import { type Collector, MAX_COLUMNS } from '../results/collector.ts';
import { CONNECT_MS, type Tls, readSetting } from '../server/connect.ts';
import { toCell, toColumn, toParameter } from './values.ts';

// The driver holds a row whole before we can cut its values.
const ROW_MB = 32;
// Server shutdown, connection killed, and idle for too long.
const CLOSING_ERRORS: unknown[] = [1053, 1927, 4031];

/** One connection of the driver, with promises that also settle when it is lost. */
export class Connection {
  alive = true;
  #fail?: (error: Error) => void;
  readonly driver: Driver;
  readonly socket: Socket;

  private constructor(driver: Driver, socket: Socket) {
    this.driver = driver;
    this.socket = socket;
    driver.on('error', (error: QueryError) => this.#failed(error, true));
  }

  static async open(address: ServerAddress, ssl: Tls | undefined): Promise<Connection> {
    const { host, port, socket: path, user = userInfo().username, password, database } = address;
    const serverPublicKey = await readSetting(address.files.serverPublicKey);
    const socket = connect(path ? { path } : { host, port, noDelay: true, keepAlive: true });
    const driver = mysql.createConnection({
      host,
      socketPath: path,
      user,
      password,
      database,
      ssl,
      serverPublicKey,
      // Elsewhere, anyone in between could answer with a key of their own.
      allowPublicKeyRetrieval: isLoopback(host),
      // For an IP address the driver gives TLS no name, and Node would check against "localhost".
      stream: Object.assign(socket, { _host: host }),
      connectTimeout: CONNECT_MS,
      connectAttributes: { program_name: 'plugdeck' },
      // With FOUND_ROWS, the server would count the rows that matched as changed.
      flags: ['-LOCAL_FILES', '-IGNORE_SPACE', '-FOUND_ROWS'],
      maxAllowedPacket: ROW_MB * 2 ** 20,
      rowsAsArray: true,
      dateStrings: true,
      jsonStrings: true,
      supportBigNumbers: true,
      bigNumberStrings: true,
      // The driver's reading of a geometry drops its coordinate system.
      typeCast: (field, next) => (field.type === 'GEOMETRY' ? field.buffer() : next()),
    });
    const connection = new Connection(driver, socket);
    await once(driver, 'connect');
    driver.on('end', () => connection.destroy('closed by the server'));
    // An idle connection must not keep the process alive; a running statement has its timer.
    socket.unref();
    return connection;
  }

  /** Runs SQL of our own. */
  command(sql: string): Promise<unknown> {
    return this.#await((done) => this.driver.query(sql, done));
  }

  /** The warnings and notes of the last statement. */
  async warnings(): Promise<{ code: number; message: string }[]> {
    const rows = z.array(z.tuple([z.string(), z.coerce.number(), z.string()]));
    return rows
      .parse(await this.command('SHOW WARNINGS'))
      .map(([, code, message]) => ({ code, message }));
  }

  /** Ends the transaction, and forgets variables, locks and prepared statements. */
  reset(): Promise<unknown> {
    return this.#await((done) => this.driver.reset(done));
  }

  /** Has the server check a statement without running it. */
  prepare(sql: string): Promise<unknown> {
    return this.#await((done) => this.driver.prepare(sql, done));
  }

  /**
   * Runs a statement, prepared unless `params` is left out, and passes on rows as they come. Gives
   * the server's summary, unless the answer was rows alone.
   */
  async stream(sql: string, params: readonly Param[] | undefined, into: Collector) {
    let summary: ResultSetHeader | undefined;
    await this.#await((done) => {
      const query = params
        ? this.driver.execute(sql, params.map(toParameter))
        : this.driver.query(sql);
      let kept: FieldPacket[] = [];
      let results = 0;
      query.on('fields', (fields: FieldPacket[] | undefined) => {
        // A procedure may return several results. The first is kept.
        if (!fields || ++results > 1) return;
        kept = fields.slice(0, MAX_COLUMNS);
        into.begin(fields.map(toColumn));
      });
      query.on('result', (row: unknown[] | ResultSetHeader) => {
        if (!Array.isArray(row)) summary = row;
        else if (results === 1) {
          into.add(kept.map((field, at) => toCell(row[at], field, into.caps.cellChars)));
        }
      });
      query.on('error', done).on('end', () => done(null));
    });
    return summary;
  }

  destroy(cause = 'closed'): void {
    this.#fail?.(new ConnectionLost(cause));
    if (this.alive) this.driver.end(() => {});
    this.alive = false;
    this.socket.destroy();
  }

  #await(start: (done: (error: QueryError | null, value?: unknown) => void) => void) {
    return new Promise((resolve, reject) => {
      if (!this.alive) throw new ConnectionLost('closed by the server');
      this.#fail = reject;
      let settled = false;
      start((error, value) => {
        if (settled) return;
        settled = true;
        if (error) this.#failed(error);
        else resolve(value);
      });
    });
  }

  #failed(error: QueryError, fatal = error.fatal) {
    if (error.code === 'ER_NET_PACKET_TOO_LARGE') {
      this.#fail?.(new ToolError(`A row is over ${ROW_MB} MB. Select parts of it with substr().`));
    }
    if (fatal || CLOSING_ERRORS.includes(error.errno)) this.destroy(error.message);
    else this.#fail?.(new SqlError(`${error.message} (error ${error.errno})`, error.errno));
  }
}
