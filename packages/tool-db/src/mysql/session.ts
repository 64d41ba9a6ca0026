import * as z from 'zod';
import type { Job } from '../engine.js';
import { TimedOut } from '../errors.js';
import type { Collector } from '../results/collector.js';
import type { Session } from '../server/pooled-engine.js';
import { type Link, ServerError } from './link.js';

// MariaDB's and MySQL's errors for a statement that ran out of time.
const TIMEOUTS: unknown[] = [1969, 3024];

/** The server only warns when it shortens a GROUP_CONCAT, a recursion or a stored value. */
async function warningsOf(link: Link) {
  const rows = z.array(z.tuple([z.string(), z.unknown(), z.string()]));
  return rows
    .parse(await link.command('SHOW WARNINGS'))
    .filter(([level]) => level !== 'Note')
    .slice(0, 2)
    .map(([, , message]) => message.slice(0, 250));
}

/** Logs in. `sqlMode` gives the mode that statements were checked under, once it is known. */
export async function openSession(
  connect: () => Promise<Link>,
  timeoutSeconds: number,
  sqlMode: () => string | undefined,
): Promise<Session> {
  const link = await connect();
  let identity: [id: string, version: string] | undefined;

  async function begin({ mode, caps }: Job) {
    const identities = z.tuple([z.tuple([z.coerce.string(), z.string()])]);
    identity ??= identities.parse(await link.command('SELECT connection_id(), version()'))[0];
    const checkedMode = sqlMode();
    const settings = [
      'NAMES utf8mb4',
      identity[1].includes('MariaDB')
        ? `max_statement_time = ${timeoutSeconds}`
        : `max_execution_time = ${Math.ceil(timeoutSeconds * 1000)}`,
      // DDL that waits for a lock makes everyone else wait behind it.
      mode === 'write' ? 'lock_wait_timeout = 5' : `sql_select_limit = ${caps.rows + 1}`,
      ...(checkedMode === undefined ? [] : [`sql_mode = '${checkedMode}'`]),
    ];
    await link.command(`SET ${settings.join(', ')}`);
    // DDL commits the transaction first and then runs, unless the session itself is read-only.
    if (mode !== 'write') await link.command('SET SESSION TRANSACTION READ ONLY');
    await link.command('START TRANSACTION');
  }

  async function run(job: Job, into: Collector, stopped: () => boolean) {
    const writes = job.mode === 'write';
    try {
      await begin(job);
      if (stopped()) throw new TimedOut(timeoutSeconds);
      const started = performance.now();
      // MySQL cannot prepare some DDL.
      await link.stream(job.sql, writes && job.params.length === 0 ? undefined : job.params, into);
      // SLEEP and BENCHMARK end without an error when they are cut short. DDL has committed itself.
      const late = stopped() || performance.now() - started >= timeoutSeconds * 1000;
      if (late && (!writes || link.inTransaction)) throw new TimedOut(timeoutSeconds);
      if (job.mode !== 'catalog') into.snapshot.warnings = await warningsOf(link);
      if (writes) await link.command('COMMIT');
    } catch (error) {
      const timedOut = error instanceof ServerError && TIMEOUTS.includes(error.errno);
      throw timedOut ? new TimedOut(timeoutSeconds) : error;
    } finally {
      await link.reset().catch(() => link.destroy());
      // A reset keeps the default database and the role, which a write may have changed.
      if (writes) link.destroy();
    }
  }

  return {
    run,
    get alive() {
      return link.alive;
    },
    destroy: () => link.destroy(),
    async interrupt() {
      if (!identity) return;
      const side = await connect();
      const timer = setTimeout(() => side.destroy(), timeoutSeconds * 1000);
      await side.command(`KILL QUERY ${Number(identity[0])}`).finally(() => {
        clearTimeout(timer);
        side.destroy();
      });
    },
  };
}
