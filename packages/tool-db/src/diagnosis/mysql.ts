import * as z from 'zod';
import { NOT_SYSTEM, OWN_GRANT } from '../mysql/catalog.ts';
import type { Select } from '../schema/catalog.ts';
import { duplicateIndexes } from './indexes.ts';
import { type Finder, type Topic, lines } from './topic.ts';

const OWN = `table_schema = coalesce(database(), table_schema) and ${NOT_SYSTEM}`;
const TABLE = "if(table_schema = database(), table_name, concat(table_schema, '.', table_name))";

// An expression has no column here, so its index is equal to no other.
const INDEX_KEYS = `select ${TABLE} as owner, index_name as name, column_name as part,
    concat_ws(' ', sub_part, collation, if(column_name is null, index_name, null)) as detail, index_type as variant,
    if(index_name = 'PRIMARY', 2, 1 - non_unique) as strength, index_type = 'BTREE' as ordered
  from information_schema.statistics where ${OWN} order by 1, 2, seq_in_index`;

const waits = (pairs: string) =>
  lines(`select concat('Session ', w.trx_mysql_thread_id, ' has waited ', timestampdiff(second, w.trx_wait_started, now()),
      ' s for a row lock of session ', b.trx_mysql_thread_id) as line, w.trx_query as query
    from (${pairs}) p join information_schema.innodb_trx w on w.trx_id = p.waiting
    join information_schema.innodb_trx b on b.trx_id = p.blocking order by w.trx_wait_started`);

const ROW_WAITS = {
  mariadb: waits(
    'select requesting_trx_id as waiting, blocking_trx_id as blocking from information_schema.innodb_lock_waits',
  ),
  mysql:
    waits(`select requesting_engine_transaction_id as waiting, blocking_engine_transaction_id as blocking
    from performance_schema.data_lock_waits`),
};

const tableWaits =
  lines(`select concat('Session ', id, ' (', time, ' s): ', state) as line, info as query
  from information_schema.processlist where state like 'Waiting for%lock' order by time desc`);

const locks: Finder = async (select) => {
  const [server] = await select(z.object({ version: z.string() }), 'select version() as version');
  const rowWaits = ROW_WAITS[server?.version.includes('MariaDB') ? 'mariadb' : 'mysql'];
  return [...(await rowWaits(select)), ...(await tableWaits(select))];
};

const notMeasured =
  lines(`select 'performance_schema is off. Turn it on, and restart the server.' as line
  from dual where not @@performance_schema`);

const ungranted =
  lines(`select 'Only the tables on which this login has a privilege are seen.' as line from dual
  where not exists (select 1 from information_schema.user_privileges where privilege_type = 'SELECT' and ${OWN_GRANT})
    and not exists (select 1 from information_schema.schema_privileges
      where privilege_type = 'SELECT' and database() like table_schema and ${OWN_GRANT})`);

async function statusOf(select: Select) {
  const row = z.object({ Variable_name: z.string(), Value: z.coerce.number() });
  const rows = await select(
    row,
    `show global status where variable_name in ('Innodb_buffer_pool_reads',
    'Innodb_buffer_pool_read_requests', 'Threads_connected')`,
  );
  return Object.fromEntries(rows.map(({ Variable_name, Value }) => [Variable_name, Value]));
}

/** What is checked in MySQL and MariaDB. Locks come first, as they may hold up the rest. */
export const topics: Topic[] = [
  {
    title: 'Locks',
    advice: 'Finish the blocking transaction, or have an administrator end its session.',
    find: locks,
  },
  {
    title: 'Long transactions',
    advice: 'An open transaction keeps its locks, and keeps old row versions from being purged.',
    find: lines(`select concat('Session ', trx_mysql_thread_id, ' began its transaction ',
        timestampdiff(second, trx_started, now()), ' s ago') as line, trx_query as query
      from information_schema.innodb_trx where trx_started < now() - interval 1 minute order by trx_started`),
  },
  {
    title: 'Slowest queries',
    informs: true,
    advice: 'These lead by total time. See the plan of one with EXPLAIN.',
    find: lines(`select concat(round(sum_timer_wait / 1e9), ' ms in all, ', count_star, ' call(s) of ',
        round(avg_timer_wait / 1e9, 1), ' ms, ', sum_rows_examined, ' row(s) examined for ', sum_rows_sent, ' sent') as line,
        digest_text as query
      from performance_schema.events_statements_summary_by_digest
      where schema_name = coalesce(database(), schema_name)
        and digest_text not regexp '^(SET|SHOW|START|COMMIT|ROLLBACK)|(information|performance)_schema'
      order by sum_timer_wait desc limit 10`),
    blindSpots: notMeasured,
  },
  {
    title: 'Connections near their limit',
    advice: 'Close idle ones, or put a pooler in front.',
    async find(select) {
      const { Threads_connected: used = 0 } = await statusOf(select);
      return lines(`select concat('${used} of ', @@max_connections, ' are in use') as line
        from dual where ${used} >= 0.8 * @@max_connections`)(select);
    },
  },
  {
    title: 'Cache',
    informs: true,
    async find(select) {
      const status = await statusOf(select);
      const { Innodb_buffer_pool_reads: missed = 0, Innodb_buffer_pool_read_requests: all } =
        status;
      return all
        ? [
            `${(100 - (100 * missed) / all).toFixed(1)}% of ${all} page reads came from the buffer pool`,
          ]
        : [];
    },
  },
  { ...duplicateIndexes(INDEX_KEYS), blindSpots: ungranted },
  {
    title: 'Unused indexes',
    advice:
      'Each slows down writes. Check the replicas, and that no foreign key needs it, before you drop one.',
    find: lines(`select concat(index_name, ' on ', ${TABLE}, ' has not been read since the server started') as line
      from (select object_schema as table_schema, object_name as table_name, index_name
        from performance_schema.table_io_waits_summary_by_index_usage where count_read = 0) u
      where (table_schema, table_name, index_name) in
        (select table_schema, table_name, index_name from information_schema.statistics where ${OWN} and non_unique)
      order by 1`),
    blindSpots: notMeasured,
  },
  {
    title: 'AUTO_INCREMENT near its end',
    advice: 'Inserts fail at the end. Change the column to BIGINT.',
    find: lines(`select concat(${TABLE}, '.', column_name, ' (', column_type, ') is at ', auto_increment - 1, ': ',
        floor(100 * ((auto_increment - 1) / most)), '% used') as line
      from (select table_schema, table_name, column_name, column_type,
          pow(2, elt(field(data_type, 'tinyint', 'smallint', 'mediumint', 'int', 'bigint'), 8, 16, 24, 32, 64)
            - (column_type not like '%unsigned%')) - 1 as most
        from information_schema.columns where ${OWN} and extra like '%auto_increment%') c
      join (select table_schema, table_name, auto_increment from information_schema.tables where ${OWN}) t
        using (table_schema, table_name)
      where auto_increment >= 0.75 * most order by auto_increment / most desc`),
    blindSpots: ungranted,
  },
  {
    title: 'Tables without a primary key or transactions',
    advice: 'Replication is slow without a key, and a crash can corrupt a MyISAM table.',
    find: lines(`select concat(${TABLE}, ' (', engine, if(keyed, ')', ') has no primary key')) as line
      from (select table_schema, table_name, engine, table_rows, (table_schema, table_name) in (select table_schema, table_name
          from information_schema.statistics where ${OWN} and index_name = 'PRIMARY') as keyed
        from information_schema.tables where ${OWN} and table_type = 'BASE TABLE') t
      where not keyed or engine = 'MyISAM' order by table_rows desc`),
    blindSpots: ungranted,
  },
  {
    title: 'Unused space',
    advice: 'OPTIMIZE TABLE gives it back.',
    find: lines(`select concat(${TABLE}, ' has ', data_free div 1048576, ' MB free beside ',
        (data_length + index_length) div 1048576, ' MB in use') as line
      from information_schema.tables where ${OWN} and data_free > greatest(1e8, (data_length + index_length) / 2)
      order by data_free desc`),
    blindSpots: ungranted,
  },
];
