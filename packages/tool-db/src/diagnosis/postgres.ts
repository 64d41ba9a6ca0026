import { duplicateIndexes, unindexedForeignKeys } from './indexes.ts';
import { activity } from './postgres-activity.ts';
import { type Topic, lines } from './topic.ts';

// Sizes come from `relpages`: `pg_relation_size` would wait behind a lock on the table.
const size = (pages: string) =>
  `pg_size_pretty((${pages})::bigint * current_setting('block_size')::bigint)`;
const OWN_INDEXES = `pg_index i join pg_class c on c.oid = i.indexrelid
  join pg_namespace n on n.oid = c.relnamespace and n.nspname !~ '^(pg_|information_schema$)'`;
const IS_BTREE = "c.relam = (select oid from pg_am where amname = 'btree')";
const COUNTED_SINCE = `(select coalesce('since ' || stats_reset::date, 'since statistics began')
  from pg_stat_database where datname = current_database())`;

// Stored expressions are compared without the positions that they had in their statements.
const INDEX_KEYS = `select i.indrelid::regclass::text as owner, i.indexrelid::regclass::text as name,
    a.attname as part, concat_ws(' ', class, i.indcollation[k - 1], i.indoption[k - 1]) as detail,
    md5(concat_ws(' ', c.relam, i.indisexclusion, (i.indkey::int2[])[i.indnkeyatts:],
      regexp_replace(concat(i.indexprs, '/', i.indpred), ':location -?\\d+', '', 'g'))) as variant,
    case when i.indisprimary then 3 when exists (select from pg_constraint where conindid = c.oid) then 2
      else i.indisunique::int end as strength, (${IS_BTREE})::int as ordered
  from ${OWN_INDEXES} cross join unnest(i.indclass) with ordinality as keys(class, k)
  left join pg_attribute a on a.attrelid = i.indrelid and a.attnum = i.indkey[k - 1]
  where i.indisvalid and not c.relispartition order by c.relpages desc, 2, k`;

const FOREIGN_KEYS = `select k.conrelid::regclass::text as owner, k.conname as name, a.attname as part
  from pg_constraint k join pg_class c on c.oid = k.conrelid
  join pg_attribute a on a.attrelid = k.conrelid and a.attnum = any (k.conkey)
  where k.contype = 'f' and k.conparentid = 0 and not c.relispartition
  order by c.reltuples desc, 1, 2, array_position(k.conkey, a.attnum)`;

// A sequence ends at its own bound or, before that, at that of a column which it fills.
const SEQUENCES = `with fills as (
    select objid as sequence, refobjid as owner, refobjsubid as attnum from pg_depend
    where classid = 'pg_class'::regclass and deptype = 'i' and refobjsubid > 0
    union select d.refobjid, a.adrelid, a.adnum from pg_depend d
    join pg_attrdef a on a.oid = d.objid and d.classid = 'pg_attrdef'::regclass),
  ends as (
    select distinct on (s.seqrelid) s.seqrelid::regclass as name, s.seqincrement as step,
      case when has_sequence_privilege(s.seqrelid, 'select, usage') and c.relpersistence <> 't'
        then pg_sequence_last_value(s.seqrelid) end::numeric as value,
      case when s.seqincrement > 0 then least(s.seqmin, 0) else greatest(s.seqmax, 0) end::numeric as origin,
      case when s.seqincrement > 0 then least(s.seqmax, most) else greatest(s.seqmin, -most - 1) end as bound,
      ', filling ' || f.owner::regclass || '.' || a.attname || ' (' || a.atttypid::regtype || '),' as filling
    from pg_sequence s join pg_class c on c.oid = s.seqrelid
    left join fills f on f.sequence = s.seqrelid
    left join pg_attribute a on a.attrelid = f.owner and a.attnum = f.attnum
    left join (values ('int2'::regtype, 32767), ('int4', 2147483647)) t(type, most) on t.type = a.atttypid
    where not s.seqcycle or most < s.seqmax order by s.seqrelid, most)
  select format('%s%s is at %s of %s: %s%% used, %s left', name, filling, value, bound, floor(100 * used),
    greatest(floor((bound - value) / step), 0)) as line
  from (select *, (value - origin) / nullif(bound - origin, 0) as used from ends) e
  where used >= 0.75 order by used desc`;

// A B-tree entry takes its values, padded to 8 bytes, and 12 more. Pages are built 90% full.
const BLOATED = `select format('%s takes %s, and would take about %s', name, ${size('pages')}, ${size('needed')}) as line
  from (select c.oid::regclass as name, c.relpages as pages,
      1 + c.reltuples * (12 + 8 * ceil(sum(s.avg_width) / 8.0)) / (0.9 * current_setting('block_size')::int) as needed
    from ${OWN_INDEXES} join pg_class t on t.oid = i.indrelid
    join pg_attribute a on a.attrelid = t.oid and a.attnum = any (i.indkey)
    join pg_stats s on s.schemaname = n.nspname and s.tablename = t.relname and s.attname = a.attname and not s.inherited
    where ${IS_BTREE} and c.relpages > 1000 and c.reltuples >= 0
    group by c.oid, c.relpages, c.reltuples, i.indnatts having count(*) = i.indnatts) e
  where pages > 2 * needed order by pages - needed desc`;

const noCounts = lines(
  `select 'track_counts is off.' as line where not current_setting('track_counts')::bool`,
);

/** What is checked in PostgreSQL. Locks come first, as they may hold up the rest. */
export const topics: Topic[] = [
  ...activity,
  {
    title: 'Invalid indexes',
    advice: 'Unless it is still being built, a build failed. No query uses it: REINDEX or drop it.',
    find: lines(`select format('%s on %s', c.oid::regclass, i.indrelid::regclass) as line
      from ${OWN_INDEXES} where not i.indisvalid order by 1`),
  },
  {
    title: 'Constraints that are not validated',
    advice: 'Older rows may break them. Run ALTER TABLE … VALIDATE CONSTRAINT.',
    find: lines(`select format('%I on %s', conname, conrelid::regclass) as line
      from pg_constraint where not convalidated and conrelid <> 0 order by 1`),
  },
  duplicateIndexes(INDEX_KEYS),
  {
    title: 'Unused indexes',
    advice:
      'Each slows down writes. Replicas count their own scans, so check them before you drop one.',
    find: lines(`select format('%s on %s (%s) has had no scan %s', c.oid::regclass, i.indrelid::regclass,
        ${size('c.relpages')}, ${COUNTED_SINCE}) as line
      from ${OWN_INDEXES} join pg_stat_user_indexes s using (indexrelid)
      where s.idx_scan = 0 and i.indisvalid and not i.indisunique and not i.indisexclusion
        and current_setting('track_counts')::bool
      order by c.relpages desc, 1`),
    blindSpots: noCounts,
  },
  {
    title: 'Bloated indexes',
    advice: 'This is an estimate. REINDEX INDEX CONCURRENTLY gives the space back.',
    find: lines(BLOATED),
    blindSpots:
      lines(`select format('%s large index(es) are on tables that this login may not read.', count(*)) as line
      from ${OWN_INDEXES} where c.relpages > 1000
        and (not has_table_privilege(i.indrelid, 'select') or row_security_active(i.indrelid)) having count(*) > 0`),
  },
  unindexedForeignKeys(INDEX_KEYS, FOREIGN_KEYS),
  {
    title: 'Large tables that are mostly read whole',
    informs: true,
    advice: 'An index may be missing: look for these tables among the slowest queries.',
    find: lines(`select format('%s (%s rows): %s full scans, %s by index', relid::regclass, n_live_tup, seq_scan,
        coalesce(idx_scan, 0)) as line
      from pg_stat_user_tables where n_live_tup >= 10000 and seq_scan >= 10 and seq_scan > coalesce(idx_scan, 0)
      order by seq_tup_read desc`),
    blindSpots: noCounts,
  },
  {
    title: 'Overdue vacuum or statistics',
    advice: 'Run VACUUM (ANALYZE), and see that no long transaction holds it back.',
    find: lines(`select concat_ws('; ', format('%s has %s dead and %s live rows', relid::regclass, n_dead_tup, n_live_tup),
        coalesce('last vacuumed ' || greatest(last_vacuum, last_autovacuum)::date, 'no vacuum on record'),
        n_mod_since_analyze || ' changes not analyzed', case when disabled then 'autovacuum is off for it' end) as line
      from pg_stat_user_tables s, lateral (select exists (select from pg_class c, pg_options_to_table(c.reloptions)
        where c.oid = s.relid and case option_name when 'autovacuum_enabled' then not option_value::bool end) as disabled) o
      where disabled or greatest(n_dead_tup, n_mod_since_analyze) > 1000 + 0.2 * n_live_tup order by n_dead_tup desc`),
    blindSpots: noCounts,
  },
  {
    title: 'Transaction ID wraparound',
    advice: 'At about 2.1 billion the server refuses writes. Run VACUUM (FREEZE) on these now.',
    find: lines(`select format('%s is %s transactions old', name, age) as line from (
        select oid::regclass::text as name, greatest(age(relfrozenxid), mxid_age(relminmxid)) as age
        from pg_class where relkind in ('r', 'm', 't')
        union all select 'The database ' || datname, age(datfrozenxid) from pg_database) a
      where age > least(2 * current_setting('autovacuum_freeze_max_age')::bigint, 1500000000) order by age desc`),
  },
  {
    title: 'Sequences near their end',
    advice:
      'Inserts fail at the end. Change the column and its sequence to bigint, or raise the bound.',
    find: lines(SEQUENCES),
    blindSpots:
      lines(`select format('%s sequence(s) may not be read, such as %s. Grant SELECT on them.',
        count(*), min(seqrelid::regclass::text)) as line
      from pg_sequence where not has_sequence_privilege(seqrelid, 'select, usage') having count(*) > 0`),
  },
  {
    title: 'Unsafe settings',
    advice: 'Without these, a crash can corrupt the data, or dead rows pile up.',
    find: lines(`select name || ' is off' as line from pg_settings
      where name in ('fsync', 'full_page_writes', 'autovacuum') and setting = 'off'`),
  },
];
