import { once } from 'node:events';
import { Socket, connect } from 'node:net';
import { userInfo } from 'node:os';
import { dirname } from 'node:path';
import { checkServerIdentity } from 'node:tls';
import pg from 'pg';
import { serialize } from 'pg-protocol';
import type { ServerAddress } from '../address.ts';
import type { Job, Transaction } from '../engine.ts';
import { SqlError, TimedOut } from '../errors.ts';
import type { Collector } from '../results/collector.ts';
import { CONNECT_MS, type Tls } from '../server/connect.ts';
import type { Session } from '../server/pooled-engine.ts';
import { transact } from '../writes/transaction.ts';
import { commands, execution } from './batches.ts';
import { loginSettings } from './login-settings.ts';
import { explainError } from './messages.ts';
import { type Send, openTransaction } from './transaction.ts';
import { Wire } from './wire.ts';

const RESET = commands('ROLLBACK', 'DISCARD ALL');

/** Logs in with the driver, then speaks the protocol directly: a read takes one round trip. */
export async function openSession(
  address: ServerAddress,
  tls: Tls | undefined,
  timeoutSeconds: number,
): Promise<Session> {
  const { host, port, socket, user = userInfo().username, schema } = address;
  const stream = new Socket();
  const client = new pg.Client({
    host: socket ? dirname(socket) : host,
    port,
    user,
    database: address.database ?? user,
    // A function, so that the driver looks for no other password in the environment.
    password: () => address.password ?? '',
    options: address.options,
    ssl: tls
      ? { ...tls, checkServerIdentity: tls.verifyIdentity ? checkServerIdentity : () => undefined }
      : false,
    enableChannelBinding: true,
    application_name: 'plugdeck',
    connectionTimeoutMillis: CONNECT_MS,
    query_timeout: CONNECT_MS,
    keepAlive: true,
    stream: () => stream,
  });
  let cancelRequest: Buffer | undefined;
  client.connection.on('backendKeyData', (key: { processID: number; secretKey: number }) => {
    cancelRequest = serialize.cancel(key.processID, key.secretKey);
  });
  // The wire hears of a lost connection from the socket itself.
  client.on('error', () => {});
  const { statementSeconds, lockSeconds, searchPath } = await client
    .connect()
    .then(() => loginSettings(client, timeoutSeconds, schema))
    .catch((error: unknown) => {
      stream.destroy();
      throw error;
    });
  const wire = new Wire(client.connection.stream);
  const peer = socket ? { path: socket } : { host: stream.remoteAddress, port };
  // An idle connection must not keep the process alive; a running statement has its timer.
  stream.unref();

  // Local to the transaction, so that they also hold behind a transaction pooler.
  const settings = [
    `statement_timeout = ${Math.ceil(statementSeconds * 1000)}`,
    'standard_conforming_strings = on',
    "DateStyle = 'ISO'",
    'extra_float_digits = 3',
    "bytea_output = 'hex'",
    ...(searchPath ? [`search_path = ${searchPath}, public`] : []),
  ].map((setting) => `SET LOCAL ${setting}`);
  const beginRead = commands('BEGIN READ ONLY', ...settings);
  const beginWrite = commands(
    'BEGIN',
    ...settings,
    `SET LOCAL lock_timeout = ${Math.ceil(lockSeconds * 1000)}`,
  );

  /** Sends one batch, and gives the tag of its last command. */
  async function send(batch: Buffer[], sql: string, into?: Collector) {
    const started = performance.now();
    const [reply] = await wire.send([Buffer.concat([...batch, serialize.sync()])], into);
    const error = reply?.error;
    if (!error) return reply?.tag;
    const late = performance.now() - started >= statementSeconds * 1000;
    if (error.C === '57014' && late) throw new TimedOut(statementSeconds);
    throw new SqlError(explainError(error, sql), error.C);
  }

  const reset = (...first: Buffer[]) =>
    send([...first, RESET], '').catch(() => wire.close('it could not be reset'));

  async function run({ sql, params, caps, planFreely, setUp }: Job, into: Collector) {
    const statement = execution(sql, params, planFreely ? 0 : caps.rows + 1);
    if (setUp) {
      try {
        await send(
          [beginRead, commands('SAVEPOINT clean'), ...execution(setUp.sql, setUp.params)],
          '',
        );
        await send(statement, sql, into);
      } finally {
        // Within the transaction, as a pooler may hand the connection on when that ends.
        await reset(commands('ROLLBACK TO clean', setUp.undo));
      }
      return;
    }
    await send([beginRead, ...statement, RESET], sql, into).catch(async (error: unknown) => {
      // After an error, the server has skipped the reset.
      await reset();
      throw error;
    });
  }

  async function write(transaction: Transaction, stopped: () => boolean) {
    const sendInTime: Send = (...batch) =>
      stopped() ? Promise.reject(new TimedOut(timeoutSeconds)) : send(...batch);
    try {
      await send([beginWrite], '');
      return await transact(transaction, await openTransaction(sendInTime, transaction));
    } finally {
      await reset();
    }
  }

  return {
    run,
    write,
    get alive() {
      return wire.alive;
    },
    destroy() {
      if (wire.alive) wire.socket.write(serialize.end());
      wire.close('closed');
    },
    async interrupt() {
      if (!cancelRequest) return;
      // The request holds only this connection's key, and the connection is closed after it.
      const side = connect({ ...peer, signal: AbortSignal.timeout(CONNECT_MS) }).unref();
      side.write(cancelRequest);
      await once(side.resume(), 'close');
    },
  };
}
