// CSV files as people save them. DuckDB imports each one, which takes a moment.
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { dataFolder } from '../../packages/tool-db/test/data-folder.ts';

const folder = dataFolder();
const { read, save } = folder;
const csv = (text) => read('t.csv', text);

const CLEAN = 'name,day,amount\nZoë Müller,2027-01-15,1234.50\n"Lee, Ann",2027-02-03,-0.10\n';
test.each([
  ['clean', CLEAN],
  ['a BOM and mixed line ends', `\uFEFF${CLEAN.replace('\n', '\r\n')}\r\r`],
  ['combining accents', CLEAN.normalize('NFD')],
  ['UTF-16', Buffer.from(`\uFEFF${CLEAN}`, 'utf16le')],
  ['Windows-1252', Buffer.from(CLEAN, 'latin1')],
  ['a title, a gap and a total', `Sales\nExported:,2027-01-05\n\n${CLEAN},,\nTotal,,1234.40\n`],
  ['units below the header', CLEAN.replace('\n', '\n,,EUR\n')],
  [
    'German',
    'sep=;\nname;day;amount\nZoë Müller;15.01.2027;1.234,50 €\nLee, Ann;03.02.2027;-0,10 €',
  ],
  ['US', 'name\tday\tamount\nZoë Müller\t1/15/2027\t$1,234.50\nLee, Ann\t2/3/2027\t($0.10)\n'],
  [
    'typed',
    'name, day, amount\nZoë Müller, 15 Jan 2027, 1.2345E+03\n"Lee, Ann", 3 Feb 2027, −0.10',
  ],
])('saved as %s', async (_, content) => {
  expect(await csv(content)).toMatchObject({
    columns: ['name varchar', 'day date', 'amount decimal(18,2)'],
    rows: [
      ['Zoë Müller', '2027-01-15', '1234.50'],
      ['Lee, Ann', '2027-02-03', '-0.10'],
    ],
  });
});

test('amounts as any country writes them come back exactly', async () => {
  const cents = await fc.sample(fc.bigInt(-(10n ** 24n), 10n ** 24n), { seed: 1, numRuns: 200 });
  const amounts = cents.map((n) =>
    `${n}`.replace(/\d+/, (digits) => digits.padStart(3, '0')).replace(/\d\d$/, '.$&'),
  );
  const formats = ['en-US', 'de-DE', 'fr-FR', 'de-CH', 'en-IN', 'sv-SE'].map(
    (locale) => new Intl.NumberFormat(locale, { minimumFractionDigits: 2 }),
  );
  const lines = amounts.map((amount) => formats.map((one) => one.format(amount)).join(';'));
  save('amounts.csv', ['a;b;c;d;e;f', ...lines].join('\n'));
  const { data } = await folder.deck.query(
    'select list_distinct([a, b, c, d, e, f]) from amounts',
    { limit: 200 },
  );
  expect(data.rows.flat()).toEqual(amounts.map((amount) => `[${amount}]`));
});

test.each([
  ['region,n\nEast,1\nWest,2\nTotal sales,3\n', '"Total sales" may be totals'],
  ['region,n\nEast,1\nWest,2\n,3\n', 'numbers but no label'],
  ['day,p\n46000,1e-300\n', /day numbers.*rounded to floats/],
])('what could mislead is pointed out: %j', async (content, warning) => {
  expect((await csv(content)).note).toMatch(warning);
});

test.each([
  ['Report,Q1\nBy,Ann\n\nname,n\nx,1\ny,2\n', ['name varchar', 'n bigint'], 2],
  [',a,b\n0,x,1\n1,y,2\n', ['column1 bigint', 'a varchar', 'b bigint'], 2],
  ['1,x\n2,y\n3,z\n', ['column1 bigint', 'column2 varchar'], 3],
  ['sku,2023,2024\n100,5,6\n101,7,8\n', ['sku bigint', '2023 bigint', '2024 bigint'], 2],
  ['month,1,2\nJan,10,20\nFeb,11,21\n', ['month varchar', '1 bigint', '2 bigint'], 2],
  ['Sales\nby,2026,2025\nA,1999,2010\n', ['by varchar', '2026 bigint', '2025 bigint'], 1],
  ['sku,8,12\n100,5,6\n101,7,8\n', ['sku bigint', '8 bigint', '12 bigint'], 2],
  ['kg,5,20\nS,1.5,2.5\n', ['kg varchar', '5 decimal(18,1)', '20 decimal(18,1)'], 1],
  ['Ann,34,720\nBo,28,510\n', ['column1 varchar', 'column2 bigint', 'column3 bigint'], 2],
  ['name,n\nAnn,\nBo,absent\nCy,1\nDi,2\nEd,3\n', ['name varchar', 'n varchar'], 5],
])('the header of %j is found', async (content, columns, length) => {
  expect(await csv(content)).toMatchObject({ columns, rows: { length } });
});

test('dates in words and amounts in accounting format are typed', async () => {
  const { rows } = await csv(
    'a;b;c;d\nSept 5 2026;Tuesday, January 5th, 2027;Apr 2027; $  1,200.50 \nOct 6 2026;Sun August 1st 2027;January 2027; $ -  \n',
  );
  expect(rows).toEqual([
    ['2026-09-05', '2027-01-05', '2027-04-01', '1200.50'],
    ['2026-10-06', '2027-08-01', '2027-01-01', '0.00'],
  ]);
});

test('a column with two readings stays text, and the answer says so', async () => {
  const { rows, note } = await csv('day;weight;n\n03/04/2027;1.234;1\n05/06/2027;12;2\n');
  expect(rows[0]).toEqual(['03/04/2027', '1.234', 1]);
  expect(note).toMatch(/t\.day is ambiguous.*"03\/04\/2027".*day first.*month first/);
  expect(note).toMatch(/t\.weight is ambiguous.*decimal point.*decimal comma/);
  expect((await folder.deck.query('select count(*), sum(n) from t')).data.note).toBe('1 row.');
});

test("the other columns settle a file's decimal mark", async () => {
  const { rows, note } = await csv('units;price\n1.200;2,5\n');
  expect(rows).toEqual([[1200, '2.5']]);
  expect(note).toContain('like the other columns');
});

test('nothing becomes NULL or text without a note', async () => {
  const { rows, note } = await csv('a,b,c,d\n1,1,$1,2027-02-28\nn/a,about 2,€2,2027-02-30\n3,3\n');
  expect(rows[1]).toEqual([null, 'about 2', '€2', '2027-02-30']);
  for (const part of ['"n/a"', '"about 2"', '"€2"', '"2027-02-30"', '1 row(s) end early']) {
    expect(note).toContain(part);
  }
});

test.each([
  ['name,city\nAnn,Oslo\nLee, Bo,Rome\nCy,Bern\n', 'more values than the header'],
  ['name,n\n"Ann,1\nBo,2\n', 'quote that is not closed'],
  ['', 'it is empty'],
])('a broken file is refused: %j', async (content, cause) => {
  await expect(csv(content)).rejects.toThrow(cause);
});

test("one caller's slow queries leave room for another caller", async () => {
  const cancel = new AbortController();
  const endless = 'select sum(hash(range)) from range(1e14::bigint)';
  const slow = [1, 2, 3, 4].map(() => folder.deck.query(endless, {}, { signal: cancel.signal }));
  const other = await folder.deck.as('other');
  expect((await other.call('query_database', { query: 'select 1' })).data.rows).toEqual([[1]]);
  expect(await Promise.race([...slow, Promise.resolve('still running')])).toBe('still running');
  cancel.abort();
  await Promise.allSettled(slow);
});
