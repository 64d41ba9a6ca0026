import { duplicateIndexes, unindexedForeignKeys } from './indexes.ts';
import { type Topic, lines } from './topic.ts';

const TABLES = "(select name from pragma_table_list where schema = 'main' and type = 'table') t";

// An index with an expression or a condition is equal to no other. A row id has no index to list.
const INDEX_KEYS = `select t.name as owner, l.name as name, k.name as part,
    k."desc" || ' ' || upper(k.coll) || iif(k.name is null, l.name, '') as detail, iif(l.partial, l.name, '') as variant,
    l."unique" + (l.origin <> 'c') as strength, 1 as ordered, k.seqno
  from ${TABLES}, pragma_index_list(t.name) l, pragma_index_xinfo(l.name) k where k.key
  union all
  select t.name, 'the primary key', c.name, '0 BINARY', '', 2, 1, 0 from ${TABLES}, pragma_table_info(t.name) c
  where c.pk and not exists (select 1 from pragma_index_list(t.name) where origin = 'pk')
  order by 1, 2, 8`;

const FOREIGN_KEYS = `select t.name as owner, cast(k.id as text) as name, k."from" as part
  from ${TABLES}, pragma_foreign_key_list(t.name) k order by 1, k.id, k.seq`;

/** What is checked in SQLite. The two that read the whole file come last. */
export const topics: Topic[] = [
  {
    title: 'Slowest queries, unused indexes and locks',
    find: async () => [],
    blindSpots: async () => ['SQLite keeps no record of them. Use EXPLAIN QUERY PLAN on a query.'],
  },
  duplicateIndexes(INDEX_KEYS),
  unindexedForeignKeys(INDEX_KEYS, FOREIGN_KEYS),
  {
    title: 'Unused space',
    advice: 'VACUUM gives it back.',
    find: lines(`select format('%d of %d pages are free', freelist_count, page_count) as line
      from pragma_freelist_count, pragma_page_count where freelist_count > max(100, page_count / 4)`),
  },
  {
    title: 'Rows that break a foreign key',
    advice: 'They were written with foreign keys off. PRAGMA foreign_key_check lists them.',
    find: lines(`select format('%d row(s) of %s have no parent in %s', count(*), "table", parent) as line
      from pragma_foreign_key_check group by "table", parent order by count(*) desc`),
  },
  {
    title: 'Corruption',
    advice: 'Copy the file before anything else writes to it, and restore a backup.',
    find: lines("select quick_check as line from pragma_quick_check where quick_check <> 'ok'"),
  },
];
