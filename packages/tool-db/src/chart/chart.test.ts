import { connect } from '@plugdeck/core/testing';
import { afterAll, expect, test } from 'vitest';
import plugin from '../index.ts';

const deck = await connect(plugin);
afterAll(() => deck.close());

const chart = (query, chart_type) => deck.call('chart_query', { query, chart_type });
const numbers = (count) =>
  `with recursive t(n) as (select 1 union all select n + 1 from t where n < ${count}) select n, n * n as square from t`;

test('a line over dates is in order, and says what it could not draw', async () => {
  const { content, text, data } = await chart(
    `select column1 as day, column2 as sales from (values
      ('2027-01-03', '2.50'), ('2027-01-01', 7), ('2027-01-02', null), (null, 9))`,
  );
  expect(atob(content[1].data).slice(0, 4)).toBe('\x89PNG');
  expect(data).toMatchObject({
    chart_type: 'line',
    summary: text,
    x: { name: 'day', kind: 'time', values: ['2027-01-01', '2027-01-02', '2027-01-03'] },
    series: [{ name: 'sales', values: [7, null, '2.50'] }],
  });
  expect(text).toMatch(
    /lowest 2.50 at 2027-01-03; highest 7.*1 row\(s\) are left out.*1 gap.*made-up/s,
  );
});

test("bars keep the query's order, and a script without a font is reported", async () => {
  const { text, data } = await chart("values ('b', 1), ('القاهرة', -2), (null, 3)", 'bar');
  expect(data.x).toMatchObject({ kind: 'category', values: ['b', 'القاهرة', null] });
  expect(text).toContain('drawn as boxes');
});

test('a chart goes past the row cap of queries', async () => {
  expect((await chart(numbers(1500), 'scatter')).text).toContain('highest 2250000 at 1500');
});

test.each([
  [numbers(5001), 'line', 'more than the 5000 rows'],
  [numbers(201), 'bar', 'too many to tell apart'],
  ['select 1', 'line', 'Select a column for x'],
  ['select 1, 2 where 0', 'line', 'no rows'],
  ["select 1, 'north' as region", 'line', 'region holds "north"'],
  ['delete from orders', 'line', 'read-only'],
])('%s is not drawn', async (query, type, cause) => {
  expect(await chart(query, type)).toMatchObject({
    isError: true,
    text: expect.stringContaining(cause),
  });
});
