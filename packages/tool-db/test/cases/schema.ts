import { expect, test } from 'vitest';

const RICH = {
  postgres: [
    `create schema sales; create type mood as enum ('sad', 'it''s ok');
     create table sales."Order" (a int, b int, feeling mood[] not null, primary key (a, b));
     create type place as (zip int); create domain grade as int not null default 1 check (value < 7);
     create table sales.marks (g grade, seen place[]); create table sales.late () inherits (sales.marks);
     create table sales.days (n int) partition by list (n);
     create table sales.first partition of sales.days for values in (1);
     create table sales.lines (x int, y int, foreign key (x, y) references sales."Order" (a, b));
     create unique index partial on sales."Order" (b) where a > 0;
     comment on table sales."Order" is 'Placed'; comment on column sales."Order".a is 'First';
     create materialized view sales.frozen as select n from thousand; analyze sales.frozen`,
    'sales',
    [
      'sales."Order" (table) -- Placed',
      'a integer NOT NULL -- First',
      "feeling mood[] ENUM('sad', 'it''s ok') NOT NULL",
      'UNIQUE INDEX sales.partial (b) WHERE a > 0',
      'FOREIGN KEY (x, y) REFERENCES sales."Order"(a, b)',
      'REFERENCED BY sales.lines (x, y)',
      'g grade (domain of integer NOT NULL DEFAULT 1 CHECK (VALUE < 7))',
      'seen place[] (zip integer)',
      'INHERITS (sales.marks)',
      'PARTITION OF sales.days FOR VALUES IN (1)',
      'sales.frozen (materialized view, ~1000 rows)',
    ],
  ],
  mysql: [
    `create database sales;
     create table sales.\`order\` (a int comment 'First', b int,
       feeling enum('sad', 'it''s ok') not null, primary key (a, b), unique key once (b)) comment 'Placed';
     create table sales.items (x int, y int, foreign key (x, y) references sales.\`order\` (a, b)
       on delete cascade, z text, unique key opening (z(10)));
     create table sales.marks (g int comment 'check (it)', check (g < 7)) partition by hash (g);
     create table sales.gone (a int); create view sales.broken as select a from sales.gone;
     drop table sales.gone`,
    'sales',
    [
      'sales.`order` (table, ~0 rows) -- Placed',
      'NOT NULL -- First',
      "feeling enum('sad','it''s ok') NOT NULL",
      'UNIQUE INDEX once (b)',
      'FOREIGN KEY (x, y) REFERENCES sales.`order` (a, b) ON DELETE CASCADE',
      'UNIQUE INDEX opening (z(10))',
      '`g` < 7)',
      'references invalid table',
      'REFERENCED BY sales.items (x, y)',
    ],
  ],
  sqlite: [
    `create table "sales order" (a int, b int, feeling text check (feeling in ('sad', ')')),
       primary key (b, a));
     create table sales_lines (x int, y int, foreign key (x, y) references "sales order"
       on update set null);
     create unique index partial on "sales order" (b) where a > 0;
     create virtual table sales_text using fts5(body); create table sales_text_stat (hits int);
     create view sales_broken as select * from gone`,
    'sales',
    [
      '"sales order" (table, ~0 rows)',
      "check (feeling in ('sad', ')'))",
      'where a > 0',
      'FOREIGN KEY (x, y) REFERENCES "sales order" (b, a) ON UPDATE SET NULL\n',
      'REFERENCED BY sales_lines (x, y)',
      'sales_text_stat (table',
      'no such table: main.gone',
    ],
  ],
};

export function schemaCases(db) {
  const describe = async (args) => (await db.deck.call('describe_database', args)).text;

  test('a small schema is defined whole, with what a join needs', async () => {
    const text = await describe({});
    expect(text).toMatch(/FOREIGN KEY \(customer_id\) REFERENCES customers ?\(id\)/);
    expect(text).toContain('REFERENCED BY orders (customer_id)');
    expect(text).toContain('PRIMARY KEY (id)');
    expect(text).toMatch(/note \D+\(50\) DEFAULT 'none'/);
    expect(text).toMatch(/INDEX orders_by_note .*\(note\)/);
    expect(text).toContain('order_names (view)');
  });

  test('other schemas, enums, comments, composite keys and quoted names are shown', async () => {
    const [sql, filter, lines] = db.pick(RICH);
    await db.server.sql(sql);
    const text = await describe({ filter });
    for (const line of lines) expect(text).toContain(line);
    expect(text).not.toMatch(/customers|sales_text_idx|not listed/);
    const written = lines[0].split(' (')[0];
    expect(await describe({ table: written })).toContain(lines[1]);
    expect(await db.deck.rows(`select * from ${written}`)).toEqual([]);
  });

  test('a filter also finds columns and comments', async () => {
    const text = await describe({ filter: 'UPDATED_' });
    expect(text).toMatch(/1 tables and views match.*customers \(.*matches in updated_at/s);
    if (db.kind === 'sqlite') return;
    await db.server.sql(
      db.pick({
        postgres: `create table kpi (a int); create table tax (b int);
          comment on table kpi is 'Über revenue'; comment on column tax.b is 'über REVENUE'`,
        mysql: `create table kpi (a int) comment 'Über revenue';
          create table tax (b int comment 'über REVENUE')`,
      }),
    );
    expect(await describe({ filter: 'über rev' })).toMatch(
      /2 tables.*in its comment.*matches in b/s,
    );
  });

  test('a view shows its SQL', async () => {
    expect(await describe({ table: 'order_names' })).toMatch(
      /Defined as:.*select.*join.*customers/is,
    );
  });

  test.runIf(db.kind === 'mysql')("the overview keeps to the URL's database", async () => {
    expect(await describe({})).not.toContain('sales');
    expect(await describe({ filter: 'items' })).toContain('0 tables');
  });

  test('a table is found in any case, and a mistyped one is guessed', async () => {
    expect(await describe({ table: 'CUSTOMERS' })).toContain('updated_at');
    expect(await describe({ table: 'custmers' })).toContain('Did you mean "customers"?');
  });

  test('many tables are listed by name, a part at a time', async () => {
    const views = Array.from(
      { length: 210 },
      (_, at) => `create view many_${at + 100} as select 1 as a`,
    );
    await db.server.sql(views.join(';'));
    const first = await describe({ filter: 'many_' });
    expect(first).toMatch(/210 tables and views match.*many_299 \(view\).*10 more.*offset 200/s);
    expect(await describe({ filter: 'many_', offset: 200 })).toMatch(/```\nmany_300 /);
    expect(await describe({ filter: 'MANY*09' })).toContain('3 tables and views match');
  });

  test('tables are resources, with completion', async () => {
    const { client } = db.deck;
    const { contents } = await client.readResource({ uri: 'db://main/tables/orders' });
    expect(contents[0].text).toContain('customer_id');
    await expect(client.readResource({ uri: 'db://main/tables/nothing' })).rejects.toThrow(
      /nothing/,
    );
    const { completion } = await client.complete({
      ref: { type: 'ref/resource', uri: 'db://{source}/tables/{table}' },
      argument: { name: 'table', value: 'cust' },
      context: { arguments: { source: 'main' } },
    });
    expect(completion.values).toEqual(['customers']);
  });
}
