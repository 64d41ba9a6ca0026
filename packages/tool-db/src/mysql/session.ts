import * as z from 'zod';
import type { Job, Transaction } from '../engine.ts';
import { SqlError, TimedOut } from '../errors.ts';
import type { Collector } from '../results/collector.ts';
import type { Session } from '../server/pooled-engine.ts';
import { transact } from '../writes/transaction.ts';
import type { Connection } from './connection.ts';
import { type Execute, openTransaction } from './transaction.ts';

// MariaDB's and MySQL's errors for a statement that ran out of time.
const TIMEOUTS: unknown[] = [1969, 3024];
// The note in which EXPLAIN repeats the query.
const REWRITTEN_QUERY = 1003;
const IN_TRANSACTION = 1;
// MySQL would answer with AUTO_INCREMENT values and row counts that are up to a day old.
const FRESH_STATISTICS = 'information_schema_stats_expiry = 0';

/** The server only warns when it shortens a GROUP_CONCAT, a recursion or a stored value. */
async function collectWarnings(connection: Connection, into: Collector) {
  for (const { code, message } of await connection.warnings()) {
    if (code !== REWRITTEN_QUERY) into.warn(message);
  }
}

/** The connection's id and its time limit, which is the login's own if that is lower. */
async function identify(connection: Connection, timeoutSeconds: number) {
  const ask = async (values: string) =>
    z.tuple([z.array(z.coerce.number())]).parse(await connection.command(`SELECT ${values}`))[0];
  const [id, mariadb] = await ask("connection_id(), version() LIKE '%MariaDB%'");
  const [own] = await ask(mariadb ? '@@max_statement_time' : '@@max_execution_time / 1000');
  const seconds = Math.min(own || Infinity, timeoutSeconds);
  const limit = mariadb
    ? `max_statement_time = ${seconds}`
    : `max_execution_time = ${Math.ceil(seconds * 1000)}, ${FRESH_STATISTICS}`;
  // MySQL's setting holds for queries only.
  return { id, limit, readSeconds: seconds, writeSeconds: mariadb ? seconds : timeoutSeconds };
}

/** Logs in. `sqlMode` gives the mode that statements were checked under, once it is known. */
export async function openSession(
  connect: () => Promise<Connection>,
  timeoutSeconds: number,
  sqlMode: () => string | undefined,
): Promise<Session> {
  const connection = await connect();
  let identity: Awaited<ReturnType<typeof identify>> | undefined;

  /** Begins a transaction, and gives the time limit of its statements. */
  async function begin(access: 'read' | 'write', ...more: string[]) {
    identity ??= await identify(connection, timeoutSeconds);
    const checkedMode = sqlMode();
    const settings = ['NAMES utf8mb4', identity.limit, ...more];
    if (checkedMode !== undefined) settings.push(`sql_mode = '${checkedMode}'`);
    await connection.command(`SET ${settings.join(', ')}`);
    // DDL commits the transaction first and then runs, unless the session itself is read-only.
    if (access === 'read') await connection.command('SET SESSION TRANSACTION READ ONLY');
    await connection.command('START TRANSACTION');
    return access === 'read' ? identity.readSeconds : identity.writeSeconds;
  }

  /** Gives a function that runs statements within the time limit, and collects their warnings. */
  const executor =
    (seconds: number, stopped: () => boolean): Execute =>
    async (sql, params, into) => {
      if (stopped()) throw new TimedOut(seconds);
      const started = performance.now();
      const summary = await connection.stream(sql, params, into).catch((error: unknown) => {
        const timedOut = error instanceof SqlError && TIMEOUTS.includes(error.code);
        throw timedOut ? new TimedOut(seconds) : error;
      });
      // SLEEP and BENCHMARK end without an error when they are cut short. DDL has committed itself.
      const late = stopped() || performance.now() - started >= seconds * 1000;
      if (late && (!summary || summary.serverStatus & IN_TRANSACTION)) throw new TimedOut(seconds);
      await collectWarnings(connection, into);
      return summary;
    };

  async function run(
    { sql, params, caps, planFreely }: Job,
    into: Collector,
    stopped: () => boolean,
  ) {
    try {
      const seconds = await begin(
        'read',
        ...(planFreely ? [] : [`sql_select_limit = ${caps.rows + 1}`]),
      );
      await executor(seconds, stopped)(sql, params, into);
    } finally {
      await connection.reset().catch(() => connection.destroy());
    }
  }

  async function write(transaction: Transaction, stopped: () => boolean) {
    try {
      // DDL that waits for a lock makes everyone else wait behind it.
      const lockWait = 'lock_wait_timeout = cast(least(@@lock_wait_timeout, 5) as unsigned)';
      const execute = executor(await begin('write', lockWait), stopped);
      return await transact(transaction, openTransaction(connection, execute, transaction));
    } finally {
      // A reset would keep the default database and the role, which a write may have changed.
      connection.destroy();
    }
  }

  return {
    run,
    write,
    get alive() {
      return connection.alive;
    },
    destroy: () => connection.destroy(),
    async interrupt() {
      if (!identity) return;
      const side = await connect();
      const timer = setTimeout(() => side.destroy(), timeoutSeconds * 1000);
      await side.command(`KILL QUERY ${identity.id}`).finally(() => {
        clearTimeout(timer);
        side.destroy();
      });
    },
  };
}
