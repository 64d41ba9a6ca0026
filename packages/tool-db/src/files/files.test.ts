import { readFileSync, readdirSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { strFromU8, strToU8, unzipSync, zipSync } from 'fflate';
import { writeXlsx } from 'hucre';
import { describe, expect, test } from 'vitest';
import { dataFolder } from '../../test/data-folder.ts';
import { openForTest } from '../../test/databases.ts';
import { withDatabase } from './duckdb.ts';
import { literal } from './names.ts';

const folder = dataFolder();
const { read, save } = folder;

test('CSV values are exact, and types come from the whole file', async () => {
  const filler = '1,0.10,1,01234,NO\n'.repeat(50_000);
  save('exact.csv', `n,amount,id,zip,country\n${filler}1.5,0.2,12345678901234567890123,7,NA\n`);
  const sql =
    'select max(n), sum(amount), max(id), min(zip), min(country), max(country) from exact';
  expect(await folder.deck.rows(sql)).toEqual([
    ['1.5', '5000.20', '12345678901234567890123', '01234', 'NA', 'NO'],
  ]);
});

test('JSON keeps its digits, its strings and its nesting', async () => {
  const record =
    '{"id":9007199254740993,"code":"12","at":"2027-01-05T10:00:00+02:00","sum":{"net":0.12345678901234567891},"tags":["a"]}';
  const expected = [
    '9007199254740993',
    '12',
    '2027-01-05 08:00:00+00',
    "{'net': 0.12345678901234567891}",
    "['a']",
  ];
  expect((await read('wrapped.json', `{"data":[${record}]}`)).rows).toEqual([expected]);
  const { rows } = await read('lines.jsonl', `\uFEFF${record}\r\n\r\n{"late":true}\r\n`);
  expect(rows).toEqual([
    [...expected, null],
    [...expected.map(() => null), true],
  ]);
});

test('each sheet of a workbook is a table, read as Excel shows it', async () => {
  const styled = (value, numFmt) => ({ value, style: { numFmt } });
  const cells = new Map([
    ['2,1', styled(1234, '00000')],
    ['2,4', styled(0.354_166_666_666_666_7, 'h:mm')],
    ['3,3', { value: '#DIV/0!', type: 'error' }],
  ]);
  const rows = [
    ['Orders'],
    ['id', 'zip', 'day', 'amount', 'opens'],
    [777, 1234, new Date('2027-03-04'), 0.1 + 0.2, 0],
    [2, 'X1', new Date('2027-03-05'), null, null],
  ];
  const sheets = [
    { name: 'Q1', rows, cells },
    { name: 'Q2', rows: [['n'], [1.234]] },
    { name: 'Empty', rows: [] },
  ];
  const parts = unzipSync(await writeXlsx({ sheets }));
  const first = 'xl/worksheets/sheet1.xml';
  parts[first] = strToU8(strFromU8(parts[first]).replace('>777<', '>9007199254740993<'));

  const table = await read('book.xlsx', zipSync(parts), 'book_Q1');
  expect(table.rows).toEqual([
    ['9007199254740993', '01234', '2027-03-04', '0.3', '08:30:00'],
    [2, 'X1', '2027-03-05', null, null],
  ]);
  expect(table.note).toMatch(/above the header.*"Orders".*#DIV\/0!/);
  expect(await folder.deck.error('from book')).toContain('There are: book_Q1, book_Q2.');
  expect(await folder.deck.error("from 'book.xlsx'")).toContain('Did you mean "book_Q1"?');
  expect(await folder.deck.rows('from book_q2')).toEqual([['1.234']]);
});

describe('a folder', () => {
  const parquet = join(folder.root, 'prices.parquet');
  const savePrices = (price) =>
    withDatabase(folder.root, (db) =>
      db.run(`COPY (SELECT 1 AS id, ${price} AS price) TO ${literal(parquet)}`),
    );

  test('joins its files, and sees them change', async () => {
    const sql =
      'select sum(qty * price * ?) from "Order lines" join prices using (id) where day > ?';
    const total = () => folder.deck.rows(sql, [0.1, '2027-01-01']);
    await savePrices('0.10');
    save('Order lines.TSV', 'id\tqty\tday\n1\t3\t2027-01-05\n');
    expect(await total()).toEqual([['0.030']]);
    await savePrices('0.20');
    save('Order lines.TSV', 'id\tqty\tday\n1\t4\t2027-01-05\n');
    expect(await total()).toEqual([['0.080']]);
    expect(await folder.deck.rows('pivot prices on id using sum(price)')).toEqual([['0.20']]);
    rmSync(join(folder.root, 'Order lines.TSV'));
    expect(await folder.deck.error(sql, [1, 1])).toContain('There is no table "Order lines"');
  });

  test('one bad file hides no other', async () => {
    save('broken.xlsx', 'not a workbook');
    save('torn.parquet', 'PAR1');
    const { text } = await folder.deck.call('describe_database');
    expect(text).toMatch(/broken \(unreadable\) -- broken.xlsx cannot be read/);
    expect(text).toMatch(/prices \(table.*\n {2}id INTEGER/);
    expect(await folder.deck.error('from torn')).toContain('torn.parquet cannot be read');
    expect(await folder.deck.rows('select id as broken from prices')).toEqual([[1]]);
  });

  test('a query reads only tables, and writes nothing', async () => {
    const secret = save('.env', 'KEY=1');
    symlinkSync(import.meta.filename, join(folder.root, 'link.csv'));
    const before = [readdirSync(folder.root), readFileSync(parquet)];
    const copy = `copy (select 1) to '${parquet}'`;
    for (const sql of [
      `from read_text('${secret}')`,
      `from glob('${folder.root}/*')`,
      'from link',
      copy,
      `explain analyze ${copy}`,
      `with x as (${copy}) select * from x`,
      `from "query"\u00a0('with x as (co' || 'py (select 1) t' || 'o ''${parquet}'') from x')`,
      `from enable_logging(storage = 'file', storage_path = '${parquet}')`,
      "explain analyze set timezone = 'Asia/Tokyo'",
      'select 1; drop view prices',
      'install httpfs',
    ]) {
      expect(await folder.deck.error(sql)).toMatch(/^Refused|no table/);
    }
    expect([readdirSync(folder.root), readFileSync(parquet)]).toEqual(before);
  });

  test('a query ends at the time limit', async () => {
    const deck = await openForTest({ url: `file:${parquet}`, timeoutSeconds: 0.2 });
    expect(await deck.error('select sum(hash(range)) from range(1e14::bigint)')).toContain(
      'time limit',
    );
  });
});
