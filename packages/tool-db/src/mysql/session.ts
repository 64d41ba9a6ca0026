import * as z from 'zod';
import type { Job } from '../engine.ts';
import { TimedOut } from '../errors.ts';
import type { Collector } from '../results/collector.ts';
import type { Session } from '../server/pooled-engine.ts';
import { type Connection, ServerError } from './connection.ts';

// MariaDB's and MySQL's errors for a statement that ran out of time.
const TIMEOUTS: unknown[] = [1969, 3024];

/** The server only warns when it shortens a GROUP_CONCAT, a recursion or a stored value. */
async function warningsOf(connection: Connection) {
  const rows = z.array(z.tuple([z.string(), z.unknown(), z.string()]));
  return rows
    .parse(await connection.command('SHOW WARNINGS'))
    .filter(([level]) => level !== 'Note')
    .slice(0, 2)
    .map(([, , message]) => message.slice(0, 250));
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
    : `max_execution_time = ${Math.ceil(seconds * 1000)}`;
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

  async function begin({ mode, caps }: Job) {
    identity ??= await identify(connection, timeoutSeconds);
    const checkedMode = sqlMode();
    const settings = [
      'NAMES utf8mb4',
      identity.limit,
      // DDL that waits for a lock makes everyone else wait behind it.
      mode === 'write'
        ? 'lock_wait_timeout = cast(least(@@lock_wait_timeout, 5) as unsigned)'
        : `sql_select_limit = ${caps.rows + 1}`,
      ...(checkedMode === undefined ? [] : [`sql_mode = '${checkedMode}'`]),
    ];
    await connection.command(`SET ${settings.join(', ')}`);
    // DDL commits the transaction first and then runs, unless the session itself is read-only.
    if (mode !== 'write') await connection.command('SET SESSION TRANSACTION READ ONLY');
    await connection.command('START TRANSACTION');
    return mode === 'write' ? identity.writeSeconds : identity.readSeconds;
  }

  async function run(job: Job, into: Collector, stopped: () => boolean) {
    const writes = job.mode === 'write';
    let seconds = timeoutSeconds;
    try {
      seconds = await begin(job);
      if (stopped()) throw new TimedOut(seconds);
      const started = performance.now();
      // MySQL cannot prepare some DDL.
      await connection.stream(
        job.sql,
        writes && job.params.length === 0 ? undefined : job.params,
        into,
      );
      // SLEEP and BENCHMARK end without an error when they are cut short. DDL has committed itself.
      const late = stopped() || performance.now() - started >= seconds * 1000;
      if (late && (!writes || connection.inTransaction)) throw new TimedOut(seconds);
      if (job.mode !== 'catalog') into.snapshot.warnings = await warningsOf(connection);
      if (writes) await connection.command('COMMIT');
    } catch (error) {
      const timedOut = error instanceof ServerError && TIMEOUTS.includes(error.errno);
      throw timedOut ? new TimedOut(seconds) : error;
    } finally {
      await connection.reset().catch(() => connection.destroy());
      // A reset keeps the default database and the role, which a write may have changed.
      if (writes) connection.destroy();
    }
  }

  return {
    run,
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
