import { serialize } from 'pg-protocol';
import * as z from 'zod';
import type { Transaction } from '../engine.ts';
import { Collector } from '../results/collector.ts';
import { CATALOG_CAPS, objectsOf } from '../schema/catalog.ts';
import type { Statement } from '../sql/script.ts';
import { changesRows } from '../sql/verbs.ts';
import type { OpenTransaction } from '../writes/transaction.ts';
import { commands, execution } from './batches.ts';

/** Sends a batch of messages about `sql`, and gives its command tag, such as `UPDATE 3`. */
export type Send = (batch: Buffer[], sql: string, into?: Collector) => Promise<string | undefined>;

const INFERRED = 0;
const TEXT = 25;
const LISTED = 20;

// These counters include triggers and cascades, and may include the session's earlier transactions.
const COUNTERS = `select relid::regclass::text as name,
    n_tup_ins as inserted, n_tup_upd as updated, n_tup_del as deleted
  from pg_catalog.pg_stat_xact_user_tables where n_tup_ins + n_tup_upd + n_tup_del > 0 order by 1`;
const counterRow = z.object({
  name: z.string(),
  inserted: z.number(),
  updated: z.number(),
  deleted: z.number(),
});
type Counters = z.infer<typeof counterRow>[];

// Using a sequence or writing to a foreign table takes this lock. Creating one takes a stronger one.
const NOT_ROLLED_BACK = `select c.oid::regclass::text as name, c.relkind = 'S' as "isSequence"
  from pg_catalog.pg_locks l join pg_catalog.pg_class c on c.oid = l.relation
  where l.pid = pg_backend_pid() and c.relkind in ('S', 'f') group by c.oid, c.relkind
  having bool_or(l.mode = 'RowExclusiveLock') and not bool_or(l.mode = 'AccessExclusiveLock')
  order by 1`;
const leftRow = z.object({ name: z.string(), isSequence: z.boolean() });

const listed = (items: string[]) =>
  items.slice(0, LISTED).join('; ') +
  (items.length > LISTED ? `; ${items.length - LISTED} more` : '');

function changesByTable(before: Counters, after: Counters) {
  const earlier = new Map(before.map((row) => [row.name, row]));
  return after.flatMap((row) => {
    const counts = (['inserted', 'updated', 'deleted'] as const).flatMap((kind) => {
      const count = row[kind] - (earlier.get(row.name)?.[kind] ?? 0);
      return count > 0 ? `${count} ${kind}` : [];
    });
    return counts.length > 0 ? `${row.name}: ${counts.join(', ')}` : [];
  });
}

/** The server cannot infer the type of a parameter that only another statement uses. */
function parametersOf({ placeholders, params }: Statement) {
  const used = new Set(placeholders.map(([, index]) => index));
  const values = params
    .slice(0, Math.max(-1, ...used) + 1)
    .map((value, at) => (used.has(at) ? value : null));
  return { values, types: values.map((_, at) => (used.has(at) ? INFERRED : TEXT)) };
}

/** The steps of a write on a connection that has begun its transaction. */
export async function openTransaction(
  send: Send,
  { mode, caps }: Transaction,
): Promise<OpenTransaction> {
  async function select<Row>(row: z.ZodType<Row>, sql: string) {
    const into = new Collector(CATALOG_CAPS);
    await send(execution(sql, []), sql, into);
    return objectsOf(row, into.snapshot);
  }
  const before = mode === 'dry-run' ? await select(counterRow, COUNTERS) : [];

  return {
    async compile(statement) {
      const { sql, verb } = statement;
      const { values, types } = parametersOf(statement);
      await send([serialize.parse({ text: sql, types })], sql);
      // Privileges and values are checked only with a plan.
      const explain = `EXPLAIN ${sql}`;
      if (changesRows(verb)) await send(execution(explain, values, 0, types), explain);
    },
    async run(statement) {
      const { values, types } = parametersOf(statement);
      const into = new Collector(caps);
      const tag = await send(execution(statement.sql, values, 0, types), statement.sql, into);
      const changed = /^(?:INSERT \d+|UPDATE|DELETE|MERGE) (\d+)$/.exec(tag ?? '')?.[1];
      return { ...into.snapshot, changed: changed === undefined ? undefined : Number(changed) };
    },
    commit: () => send([commands('COMMIT')], ''),
    // The reset of the connection, which follows every write, begins with ROLLBACK.
    rollback: () => true,
    async review() {
      await send([commands('SET CONSTRAINTS ALL IMMEDIATE')], '');
      const tables = changesByTable(before, await select(counterRow, COUNTERS));
      const left = (await select(leftRow, NOT_ROLLED_BACK)).map(({ name, isSequence }) =>
        isSequence
          ? `the sequence ${name} has advanced`
          : `the foreign table ${name} may keep changes`,
      );
      return [
        ...(tables.length > 0 ? [`By table, with triggers and cascades: ${listed(tables)}.`] : []),
        ...(left.length > 0 ? [`Not undone: ${listed(left)}.`] : []),
      ];
    },
  };
}
