import { ToolError } from '@plugdeck/core';
import { schemaOfExtension } from '../postgres/extensions.ts';
import { type Finder, type Topic, lines } from './topic.ts';

const HIDDEN = "'<insufficient privilege>'";
const GRANT = 'Grant pg_monitor to this login.';
const THIS_DATABASE = '(select oid from pg_database where datname = current_database())';
// Transaction control and queries of the catalog, ours above all, would crowd out the application's.
const HOUSEKEEPING = String.raw`^(begin|set|commit|rollback|discard|savepoint|explain)\M|\m(pg_(catalog|class|index|constraint|namespace|sequence|extension|settings|locks|replication_slots|stat_\w+)|hypopg_\w+|current_setting)\M`;
const age = (since: string) => `date_trunc('second', clock_timestamp() - ${since})`;

const hiddenSessions =
  lines(`select format('%s session(s) of other logins are hidden. ${GRANT}', count(*)) as line
  from pg_stat_activity where query = ${HIDDEN} and datid is not null having count(*) > 0`);

/** Asks about this database's rows of `pg_stat_statements`, which `sql` gets as FROM and WHERE. */
const ofStatements =
  (sql: (statements: string) => string): Finder =>
  async (select) => {
    const schema = await schemaOfExtension(select, 'pg_stat_statements');
    if (schema)
      return lines(sql(`${schema}.pg_stat_statements where dbid = ${THIS_DATABASE}`))(select);
    throw new ToolError(
      'pg_stat_statements is not installed. Add it to shared_preload_libraries, restart, and run CREATE EXTENSION pg_stat_statements.',
    );
  };

/** What PostgreSQL's sessions do, and have done. */
export const activity: Topic[] = [
  {
    title: 'Locks',
    advice: 'Finish the blocking transaction, or have an administrator end its session.',
    find: lines(`select format('Session %s waits for %s%s behind session %s%s', l.pid, l.mode,
        ' on ' || case when l.database = ${THIS_DATABASE} then l.relation::regclass end,
        (select string_agg(format('%s%s', pid, ' (' || b.state || ')'), ', ')
          from unnest(pg_blocking_pids(l.pid)) pid left join pg_stat_activity b using (pid)),
        ', running for ' || ${age('a.query_start')}) as line, a.query
      from pg_locks l left join pg_stat_activity a using (pid) where not l.granted order by a.query_start`),
    blindSpots: hiddenSessions,
  },
  {
    title: 'Long or blocking transactions',
    advice: 'An open transaction keeps its locks, and keeps vacuum from removing dead rows.',
    find: lines(`select format('Session %s of %s is %s, %s after its transaction began', pid, usename, state,
        ${age('xact_start')}) as line, query, xact_start
      from pg_stat_activity
      where backend_type = 'client backend' and xact_start is not null and (xact_start < now() - interval '1 minute'
        or pid in (select unnest(pg_blocking_pids(pid)) from pg_locks where not granted))
      union all
      select format('The transaction %L was prepared %s ago', gid, ${age('prepared')}), null, prepared
      from pg_prepared_xacts where prepared < now() - interval '1 minute' order by 3`),
    blindSpots: hiddenSessions,
  },
  {
    title: 'Slowest queries',
    informs: true,
    advice:
      'These lead by total or by mean time. Pass one as query, to see what an index would do.',
    find: ofStatements(
      (statements) => `select format('%s ms in all, %s call(s) of %s ms, %s row(s)',
          round(total_exec_time), calls, round(mean_exec_time::numeric, 1), rows) as line, query
        from (select *, least(row_number() over (order by total_exec_time desc),
            row_number() over (order by mean_exec_time desc)) as place
          from ${statements} and query <> ${HIDDEN} and (query !~* '${HOUSEKEEPING}' or mean_exec_time > 250)
          order by place limit 10) s
        order by total_exec_time desc`,
    ),
    blindSpots: ofStatements(
      (
        statements,
      ) => `select format('%s statement(s) of other logins are hidden. ${GRANT}', count(*)) as line
        from ${statements} and query = ${HIDDEN} having count(*) > 0
        union all select 'pg_stat_statements.track is none.'
        where current_setting('pg_stat_statements.track', true) = 'none'`,
    ),
  },
  {
    title: 'Connections near their limit',
    advice: 'Close idle ones, or put a pooler in front.',
    find: lines(`select format('%s of %s are in use', sum(numbackends), current_setting('max_connections')) as line
      from pg_stat_database having sum(numbackends) >= 0.8 * current_setting('max_connections')::int`),
  },
  {
    title: 'Cache',
    informs: true,
    find: lines(`select format('%s%% of %s block reads came from shared buffers; %s of temporary files; %s deadlock(s)',
        round(100.0 * blks_hit / (blks_hit + blks_read), 1), blks_hit + blks_read, pg_size_pretty(temp_bytes), deadlocks) as line
      from pg_stat_database where datname = current_database() and blks_hit + blks_read > 0`),
  },
  {
    title: 'Replication lag and slots',
    advice:
      'A lagging replica answers with old data. A slot that nobody reads keeps WAL until the disk is full.',
    find: lines(`with wal as (select case when pg_is_in_recovery() then pg_last_wal_replay_lsn()
        else pg_current_wal_lsn() end as lsn)
      select format('The slot %I is inactive, and holds back %s of WAL', slot_name,
        pg_size_pretty(coalesce(lsn - restart_lsn, 0))) as line
      from pg_replication_slots, wal where not active
      union all select format('The replica %I is %s behind', application_name, date_trunc('second', replay_lag))
      from pg_stat_replication where replay_lag > interval '10 seconds'
      union all select format('This standby is %s behind', ${age('pg_last_xact_replay_timestamp()')}) from wal
      where pg_is_in_recovery() and pg_last_wal_receive_lsn() > lsn
        and pg_last_xact_replay_timestamp() < now() - interval '10 seconds'
      union all select 'This standby is not streaming from a primary'
      where pg_is_in_recovery() and not exists (select from pg_stat_wal_receiver)`),
    blindSpots: lines(`select 'The lag of replicas is hidden. ${GRANT}' as line
      from pg_stat_replication where state is null limit 1`),
  },
];
