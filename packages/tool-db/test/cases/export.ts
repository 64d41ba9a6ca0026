import { readFile } from 'node:fs/promises';
import { expect, test } from 'vitest';

/** What every engine must do for an export. The formats themselves are tested on data files. */
export function exportCases(db) {
  const exported = (query, params) => db.deck.call('export_query', { query, params });

  test('an export has every row, past the row cap', async () => {
    const limit = db.pick({ postgres: '$1', other: '?' });
    const sql = `select n * 10 + d as id, '=ü,' as note, null as blank from thousand, digits where d < ${limit} order by 1`;
    const { data } = await exported(sql, [10]);
    const lines = Array.from({ length: 10_000 }, (_, id) => `${id},"'=ü,",\n`);
    expect(data.rows).toBe(10_000);
    expect(await readFile(data.path, 'utf8')).toBe(`id,note,blank\n${lines.join('')}`);
    const empty = await exported('select d from digits where d < 0');
    expect(await readFile(empty.data.path, 'utf8')).toBe('d\n');
  });

  test('an export is as read-only as a query', async () => {
    for (const sql of ['delete from digits', 'with d as (select 1) delete from digits']) {
      expect((await exported(sql)).isError).toBe(true);
    }
    expect(await db.deck.rows('select count(*) from digits')).toEqual([[10]]);
  });
}
