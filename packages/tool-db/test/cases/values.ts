import { expect, onTestFinished, test, vi } from 'vitest';

const BIG = '9007199254740993';
const MONEY = '12345678901234567890.12';
const UUID = '123e4567-e89b-12d3-a456-426614174000';
const MOMENT = '2026-03-01 00:30:00.123456';

// The column's type, the stored value as SQL, and the value that must come back.
const EVERYWHERE = [
  ['bigint', BIG, BIG],
  ['bigint', `-${BIG}`, `-${BIG}`],
  ['bigint', '9007199254740991', 9007199254740991],
  ['integer', '0', 0],
  ['integer', 'null', null],
  ['double precision', '0.30000000000000004', 0.30000000000000004],
  ['date', "'2026-03-01'", '2026-03-01'],
  ['text', "''", ''],
  ['text', "'NULL'", 'NULL'],
  ['text', "'東京 😀'", '東京 😀'],
];
const STORED = {
  postgres: [
    ['numeric(22,2)', MONEY, MONEY],
    ['numeric[]', `array[${MONEY}]`, `{${MONEY}}`],
    ['bigint[]', `array[${BIG}, null]`, `{${BIG},NULL}`],
    ['jsonb', `'{"n": ${BIG}}'`, `{"n": ${BIG}}`],
    ['json', "'null'", 'null'],
    ['timestamp', `'${MOMENT}'`, MOMENT],
    ['timestamptz', `'${MOMENT}+09'`, '2026-02-28 15:30:00.123456+00'],
    ['timestamp', "'infinity'", 'infinity'],
    ['interval', "'1 month 2 days 00:00:00.000001'", '1 mon 2 days 00:00:00.000001'],
    ['boolean', 'false', false],
    ['real', '0.1', 0.1],
    ['float8', "'NaN'", 'NaN'],
    ['float8', "'-Infinity'", '-Infinity'],
    ['float8', "'-0'", '-0'],
    ['numeric', "'NaN'", 'NaN'],
    ['bytea', "'\\x00ff'", '\\x00ff'],
    ['uuid', `'${UUID}'`, UUID],
  ],
  mysql: [
    ['decimal(22,2)', MONEY, MONEY],
    ['bigint unsigned', '18446744073709551615', '18446744073709551615'],
    ['json', `'{"n": ${BIG}}'`, `{"n": ${BIG}}`],
    ['json', "'null'", 'null'],
    ['datetime(6)', `'${MOMENT}'`, MOMENT],
    ['timestamp(6) null', `'${MOMENT}'`, MOMENT],
    ['datetime', "'2026-03-08 02:30:00'", '2026-03-08 02:30:00'],
    ['time(6)', "'-838:59:58.000001'", '-838:59:58.000001'],
    ['float', '0.1', 0.1],
    ['float', '16777216', 16777216],
    ['double(10, 3)', '2.571', 2.571],
    ['bit(9)', "b'100000001'", 257],
    ['text', "'a\\0b'", 'a\0b'],
    ['blob', "x'00ff'", '0x00ff'],
    ['binary(2)', "x'00ff'", '0x00ff'],
    ['varchar(9) character set latin1', "'é'", 'é'],
    ['varchar(9) collate utf8mb4_bin', "'é'", 'é'],
    ['geometry', 'point(0, 0)', `0x000000000101000000${'0'.repeat(32)}`],
  ],
  sqlite: [
    ['text', `'${MONEY}'`, MONEY],
    ['text', `json('{"n":${BIG}}')`, `{"n":${BIG}}`],
    ['datetime', `'${MOMENT}'`, MOMENT],
    ['text', "'a' || char(0) || 'b'", 'a\0b'],
    ['real', '9e999', 'Infinity'],
    ['blob', "x'00ff'", '0x00ff'],
    ['blob', "x''", '0x'],
  ],
};

export function valueCases(db) {
  const stored = [...EVERYWHERE, ...db.pick(STORED)];
  if (db.name === 'MariaDB') stored.push(['uuid', `'${UUID}'`, UUID]);

  test.for(['Asia/Tokyo', 'America/New_York'])('come back as stored, in %s', async (zone) => {
    vi.stubEnv('TZ', zone);
    onTestFinished(() => void vi.unstubAllEnvs());
    await db.server.sql(`drop table if exists kinds;
      create table kinds (${stored.map(([type], at) => `c${at} ${type}`).join()});
      insert into kinds values (${stored.map(([, sql]) => sql).join()})`);
    expect(await db.deck.rows('select * from kinds')).toEqual([stored.map((kind) => kind[2])]);
  });

  test('columns of one name are both kept, with their types', async () => {
    const { data, text } = await db.deck.query(
      'select o.id, c.id from orders o join customers c on c.id = o.customer_id where o.id = 10',
    );
    const type = db.pick({ mysql: 'int', other: 'integer' });
    expect(data).toMatchObject({
      columns: [
        { name: 'id', type },
        { name: 'id', type },
      ],
      rows: [[10, 1]],
    });
    expect(text).toBe(`|id (${type})|id (${type})|\n|-|-|\n|10|1|\n\n1 row.`);
  });

  test('no rows gives the columns and an empty list', async () => {
    const { data } = await db.deck.query('select id, name from customers where id < 0');
    expect(data).toMatchObject({
      columns: [{ name: 'id' }, { name: 'name' }],
      rows: [],
      more: false,
    });
  });

  test('a cell with Markdown in it stays one cell', async () => {
    const value = 'a|b\n**c** <i>';
    const { data, text } = await db.deck.query(
      `select ${db.pick({ postgres: '$1', other: '?' })} as v`,
      {
        params: [value],
      },
    );
    expect(data.rows).toEqual([[value]]);
    expect(text.split('\n')[2]).toBe('|a\\|b<br>\\*\\*c\\*\\* \\<i>|');
  });

  test('a 5 MB cell is cut and marked, and its neighbours are whole', async () => {
    const [text, bytes] = db.pick({
      postgres: ["repeat('é', 2500000)", "decode(repeat('00', 5000000), 'hex')"],
      mysql: ["repeat('é', 2500000)", "repeat(x'00', 5000000)"],
      sqlite: ["replace(hex(zeroblob(1250000)), '0', 'é')", 'zeroblob(5000000)'],
    });
    const first = await db.deck.query(`select 1, ${text} as v, 2`);
    expect(first.data.rows).toEqual([[1, { cut: 'é'.repeat(10_000), bytes: 5_000_000 }, 2]]);
    expect(first.text).toContain('é…(cut, 5000000 bytes in all)|2|');
    const [[blob]] = await db.deck.rows(`select ${bytes} as v`);
    expect(blob).toEqual({ cut: expect.stringMatching(/^.x0{9998}$/), bytes: 5_000_000 });
  });

  test('parameters are bound as values, and integers as integers', async () => {
    const [one, two] = db.pick({ postgres: ['$1', '$2'], other: ['?', '?'] });
    const byNote = `select id from orders where note = ${one} order by id limit ${two}`;
    expect(await db.deck.rows(byNote, ["' or 1=1 --", 5])).toEqual([]);
    expect(await db.deck.rows(byNote, [5, 5])).toEqual([[11]]);
    const big = `select count(*) from kinds where c0 = ${one}`;
    expect(await db.deck.rows(big, [BIG])).toEqual([[1]]);
    expect(await db.deck.rows(big, ['9007199254740992'])).toEqual([[0]]);
    expect(await db.deck.error(big, [Number(BIG)])).toContain('Pass it as a string');
    expect(await db.deck.error(byNote, ['x'])).toContain('takes 2 parameter(s), but params has 1');
    expect(await db.deck.error(big, [[1, 2]])).toContain('Pass an array or object as a string');
    expect(await db.deck.error('select 1', [1])).toContain('takes 0 parameter(s)');
  });

  if (db.kind === 'mysql') mysqlValueCases(db);

  if (db.kind !== 'sqlite') return;

  test('text that is not UTF-8 comes with a warning', async () => {
    expect((await db.deck.query("select cast(x'e9' as text)")).data.note).toContain('not UTF-8');
    expect((await db.deck.query("select 'é'")).data.note).toBe('1 row.');
  });

  test('numbered and named placeholders bind by number and by first use', async () => {
    expect(await db.deck.rows('select $2, $1, $2', ['a', 'b'])).toEqual([['b', 'a', 'b']]);
    expect(await db.deck.error('select $2, ?1', ['a', 'b'])).toContain('in one way');
    expect(await db.deck.rows('select ?1, hex(?1)', ['a\0b'])).toEqual([['a\0b', '610062']]);
    expect(await db.deck.rows('select :x, :y, :x', [true, null])).toEqual([[1, null, 1]]);
    expect(await db.deck.rows('select typeof(?), typeof(?)', [5, 5.5])).toEqual([
      ['integer', 'real'],
    ]);
  });
}

function mysqlValueCases(db) {
  test('a value that the server shortened comes with its warning', async () => {
    const { text } = await db.deck.query(
      "select length(group_concat(repeat('x', 2000))) from thousand",
    );
    expect(text).toMatch(/The database warned: Row \d+ was cut by GROUP_CONCAT/);
    expect((await db.deck.query('select 1')).text).not.toContain('warned');
  });

  test('a BIT value is never read as another', async () => {
    await db.server.sql(`create table bits (a bit(1), b bit(8), c bit(64), d bit(8));
      insert into bits values (1, 200, ~0, 53)`);
    await db.server.sql(`create view plain_bits as select * from bits;
      create algorithm = temptable view copied_bits as select * from bits;
      create view top_bits as select max(a) a, max(b) b, max(c) c from bits`);
    const bits = [1, 200, '18446744073709551615'];
    for (const sql of [
      'select a, b, c from bits',
      'select a, b, c from plain_bits',
      'select a, b, c from copied_bits',
      'select a, b, c from top_bits',
      'select max(a), max(b), max(c) from bits',
      'select max(a), max(b), max(c) from bits group by d',
      'select coalesce(a, a), ifnull(b, b), (select c from bits) from bits',
      'select a, b, c from bits union select a, b, c from bits',
    ]) {
      expect([sql, await db.deck.rows(sql)]).toEqual([sql, [bits]]);
    }
    expect(await db.deck.rows('select d from bits')).toEqual([[53]]);
    // The byte 53 is also the digit 5.
    const [unsure] = await db.deck.rows('select d + 0, if(d, d, d), if(d, b, b) from bits');
    expect(String(unsure)).toMatch(/^53,(?:53|\(unclear.*\)),(?:200|\(unclear.*\))$/);
  });
}
