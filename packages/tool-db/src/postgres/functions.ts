import * as z from 'zod';
import { selectFrom } from '../schema/catalog.ts';
import type { Engine } from '../engine.ts';
import type { FindUnsafe } from '../server/function-guard.ts';

// Volatile only because their answer changes: they alter nothing and read no file.
const HARMLESS = `random random_normal array_sample array_shuffle clock_timestamp timeofday
  gen_random_uuid gen_random_bytes gen_salt pgp_sym_encrypt pgp_pub_encrypt
  uuidv4 uuidv7 uuid_generate_v1 uuid_generate_v1mc
  uuid_generate_v4 normal_rand pg_sleep pg_sleep_for pg_sleep_until current_query
  pg_relation_size pg_total_relation_size pg_table_size pg_indexes_size pg_database_size
  pg_tablespace_size pg_partition_tree pg_partition_ancestors pg_sequence_last_value
  pg_is_in_recovery pg_is_wal_replay_paused pg_get_wal_replay_pause_state pg_current_wal_lsn
  pg_current_wal_insert_lsn pg_current_wal_flush_lsn pg_last_wal_receive_lsn
  pg_last_wal_replay_lsn pg_last_xact_replay_timestamp pg_last_committed_xact
  pg_xact_commit_timestamp pg_xact_status txid_status pg_blocking_pids
  pg_safe_snapshot_blocking_pids pg_lock_status pg_notification_queue_usage pg_jit_available
  pg_collation_actual_version pg_database_collation_actual_version pg_control_system
  pg_control_checkpoint pg_control_init pg_control_recovery pg_stat_statements
  pgstattuple pgstattuple_approx pgstatindex`.split(/\s+/);

// Declared stable, but they run SQL that is passed to them as text.
const RUN_TEXT = 'crosstab crosstab2 crosstab3 crosstab4 connectby xpath_table'.split(' ');

const array = (names: string[]) => `'{${names.join(',')}}'::name[]`;

// The first argument is a row, a pseudo-type, a domain or a variadic list, or a row is cast to it.
const TAKES_ROW = `(p.provariadic <> 0 or exists (select from pg_catalog.pg_type t
  where t.oid = p.proargtypes[0] and (t.typtype in ('c', 'p', 'd') or t.oid in (
    select k.casttarget from pg_catalog.pg_cast k join pg_catalog.pg_type s on s.oid = k.castsource
    where s.typtype = 'c'))))`;

// A function that takes `internal` or returns a trigger cannot be called from SQL. Casts to `name`
// shorten a long identifier just as the server's parser does.
const UNSAFE = `
  select p.proname
  from json_to_recordset($1) as c(schema text, name text, "fieldOf" text)
  join pg_catalog.pg_proc p on p.proname = c.name::name
  join pg_catalog.pg_namespace n on n.oid = p.pronamespace
  where (p.provolatile = 'v' or p.proname = any (${array(RUN_TEXT)}))
    and not (p.proname = any (${array(HARMLESS)}) and (n.nspname = 'pg_catalog'
      or p.prolang = (select oid from pg_catalog.pg_language where lanname = 'c')))
    and 'internal'::regtype <> all (p.proargtypes::oid[])
    and p.prorettype not in ('trigger'::regtype, 'event_trigger'::regtype)
    and (n.nspname = c.schema::name or c.schema is null and n.nspname = any (current_schemas(true)))
    and (c."fieldOf" is null or p.pronargs >= 1 and p.pronargs - p.pronargdefaults <= 1)
    and (c."fieldOf" is distinct from 'row' or ${TAKES_ROW})
  limit 1`;

/**
 * A read-only transaction stops writes to tables, but not functions that read files, signal other
 * sessions or manage the server. The catalog marks all of those as volatile.
 */
export const volatileFunctions =
  (engine: Engine): FindUnsafe =>
  async (calls, signal) => {
    const select = selectFrom(engine, signal);
    const rows = await select(z.object({ proname: z.string() }), UNSAFE, JSON.stringify(calls));
    return rows.map(({ proname }) => proname);
  };
