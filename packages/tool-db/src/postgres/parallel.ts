import { hash } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import * as z from 'zod';
import type { Engine, Job, Snapshot } from '../engine.ts';
import { SqlError } from '../errors.ts';
import { selectFrom } from '../schema/catalog.ts';
import { type Token, is } from '../sql/tokens.ts';

// Starting parallel workers takes about this long, so a quicker query gains nothing from them.
const QUICK_MS = 20;
// A plan that spends this share of its cost before the first row is hardly cut short by a row limit.
const BLOCKING_SHARE = 0.1;
const BLOCKING_COST = 10_000;

/** Whether a plan has parallel workers, and does most of its work whatever the row limit. */
function wantsWorkers(plan: readonly string[], maxRows: number): boolean {
  if (!plan.some((step) => /^(?:\s*->\s+)?Gather\b/.test(step))) return false;
  const estimate = /\(cost=([\d.]+)\.\.([\d.]+) rows=(\d+) width=\d+\)$/.exec(plan[0] ?? '');
  const [, startUp = 0, total = 0, rows = Infinity] = estimate?.map(Number) ?? [];
  return rows <= maxRows || startUp >= Math.max(total * BLOCKING_SHARE, BLOCKING_COST);
}

/**
 * Gives a function that runs a query with or without a row limit in the protocol. The limit stops a
 * large result at once, but it turns off parallel workers, so the plan decides. A query that was
 * just quick, with whatever values, is spared that round trip.
 */
export function parallelReader(server: Engine) {
  const quick = new LRUCache<string, true>({ max: 2000 });

  async function planOf({ sql, params }: Job, signal: AbortSignal) {
    const row = z.object({ 'QUERY PLAN': z.string() });
    try {
      const steps = await selectFrom(server, signal)(row, `EXPLAIN ${sql}`, ...params);
      return steps.map((step) => step['QUERY PLAN']);
    } catch (error) {
      // The query itself fails in the same way, and names the right position.
      if (error instanceof SqlError) return [];
      throw error;
    }
  }

  return async (job: Job, tokens: readonly Token[], signal: AbortSignal): Promise<Snapshot> => {
    if (is(tokens[0], 'explain', 'show')) return server.run(job, signal);
    const shape = hash(
      'sha1',
      tokens.map(({ kind, text }) => (kind === 'value' ? '' : text)).join(' '),
    );
    const planFreely = !quick.has(shape) && wantsWorkers(await planOf(job, signal), job.caps.rows);
    const started = performance.now();
    return server.run({ ...job, planFreely }, signal).finally(() => {
      if (performance.now() - started < QUICK_MS) quick.set(shape, true);
      else quick.delete(shape);
    });
  };
}
