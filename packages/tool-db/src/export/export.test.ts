import { copyFileSync, existsSync, readFileSync, readdirSync, utimesSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { connect } from '@plugdeck/core/testing';
import { readXlsx } from 'hucre';
import { expect, onTestFinished, test } from 'vitest';
import { dataFolder } from '../../test/data-folder.ts';
import plugin from '../index.ts';

const folder = dataFolder();
const VALUES = `select 9007199254740993 as id, -0.10 as amount, date '2027-03-04' as day, true as paid,
  '01234' as zip, '=1+1' as "=note", '' as blank, null::int as id, E'a;"b"\\n' as text`;

async function exported(format, query = VALUES) {
  const { data, text, isError } = await folder.deck.call('export_query', { query, format });
  if (isError) throw new Error(text);
  return data;
}

/** The sample database, with its exports in the test's folder. */
async function openSample(config = {}) {
  const deck = await connect(plugin, {
    config: { exportFolder: join(folder.root, 'sample'), ...config },
  });
  onTestFinished(() => deck.close());
  return deck;
}

const numbers = (count, value = 'n') =>
  `with recursive t(n) as (select 1 union all select n + 1 from t where n < ${count}) select ${value} as v from t`;

test('CSV disarms formulas, and says so', async () => {
  const { path, note } = await exported('csv');
  expect(readFileSync(path, 'utf8')).toBe(
    `id,amount,day,paid,zip,'=note,blank,id,text\n9007199254740993,-0.10,2027-03-04,true,01234,'=1+1,"",,"a;""b""\n"\n`,
  );
  expect(note).toContain('2 value(s)');
});

test('JSON keeps every value, and columns of one name', async () => {
  const [record] = JSON.parse(readFileSync((await exported('json')).path, 'utf8'));
  expect(record).toMatchObject({
    id: '9007199254740993',
    amount: '-0.10',
    '=note': '=1+1',
    id_2: null,
  });
  expect(
    JSON.parse(readFileSync((await exported('json', 'select 1 where false')).path, 'utf8')),
  ).toEqual([]);
});

test('Excel gets numbers and dates where it can hold them, and no formula', async () => {
  const [sheet] = (await readXlsx(readFileSync((await exported('xlsx')).path))).sheets;
  expect(sheet.rows[1].slice(0, 6)).toEqual([
    '9007199254740993',
    -0.1,
    new Date('2027-03-04'),
    true,
    '01234',
    '=1+1',
  ]);
  expect([...(sheet.cells?.values() ?? [])].filter(({ formula }) => formula)).toEqual([]);
  await expect(exported('xlsx', "select repeat('x', 40000)")).rejects.toThrow('32767 characters');
});

test('Parquet keeps types and values', async () => {
  copyFileSync((await exported('parquet')).path, join(folder.root, 'back.parquet'));
  const { data } = await folder.deck.query('from back');
  expect(data.rows).toEqual(await folder.deck.rows(VALUES));
  const types = data.columns.slice(0, 5).map(({ type }) => type);
  expect(types).toEqual(['bigint', 'decimal(18,2)', 'date', 'boolean', 'varchar']);
});

test('only its caller can fetch an export, a large one in parts', async () => {
  const deck = await openSample();
  const [ann, bo] = [await deck.as('ann'), await deck.as('bo')];
  const read = async (caller, uri) => (await caller.client.readResource({ uri })).contents[0];
  const small = (await ann.call('export_query', { query: numbers(2) })).data;
  expect(JSON.stringify(small)).not.toContain(folder.root);
  expect(await read(ann, small.uri)).toMatchObject({ mimeType: 'text/csv', text: 'v\n1\n2\n' });
  await expect(read(bo, small.uri)).rejects.toThrow(/not found/i);

  const progress = [];
  const query = numbers(17, "printf('%.*c', 1000000, 'x')");
  const large = (
    await ann.call('export_query', { query }, { onprogress: (step) => progress.push(step) })
  ).data;
  expect(progress.length).toBeGreaterThan(0);
  await expect(read(ann, large.uri)).rejects.toThrow('?part=5');
  let text = '';
  for (let part = 1; part <= large.parts; part++)
    text += atob((await read(ann, `${large.uri}?part=${part}`)).blob);
  expect(text === `v\n${`${'x'.repeat(1_000_000)}\n`.repeat(17)}`).toBe(true);
});

test('exports keep to their limits of size and age', async () => {
  const deck = await openSample({ exportBytes: 1000, exportFolder: join(folder.root, 'limited') });
  const make = (rows) => deck.call('export_query', { query: numbers(rows) });
  const first = (await make(1)).data;
  const names = () => readdirSync(dirname(first.path));
  expect((await make(1000)).text).toContain('Nothing was exported');
  expect(names()).toHaveLength(1);

  utimesSync(first.path, 0, new Date(Date.now() - 25 * 3_600_000));
  await expect(deck.client.readResource({ uri: first.uri })).rejects.toThrow(/not found/i);
  for (let count = 0; count < 12; count++) await make(270);
  expect(existsSync(first.path)).toBe(false);
  expect(names()).toHaveLength(10);
});
