import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { connect } from '@plugdeck/core/testing';
import { expect, onTestFinished } from 'vitest';
import { serverFolder } from '../../../tests/support/database-server.ts';
import { mariadbProgram, startMariadb } from '../../../tests/support/mariadb.ts';
import { postgresProgram, startPostgres } from '../../../tests/support/postgres.ts';
import plugin from '../src/index.ts';

async function startSqlite() {
  const folder = await serverFolder();
  const path = join(folder, 'shop.db');
  async function sql(text) {
    const db = new DatabaseSync(path, { returnArrays: true, timeout: 10_000 });
    try {
      db.exec('pragma synchronous = off');
      return /^(select|pragma)/.test(text) ? db.prepare(text).all() : db.exec(text);
    } finally {
      db.close();
    }
  }
  return { url: `sqlite:${path}`, folder, sql, stop: () => rm(folder, { recursive: true }) };
}

const mysqld = process.env.PLUGDECK_TEST_MYSQLD;

/** The databases that every case runs on. MySQL joins when PLUGDECK_TEST_MYSQLD names its program. */
export const ENGINES = [
  { name: 'PostgreSQL', kind: 'postgres', start: postgresProgram && startPostgres },
  { name: 'MariaDB', kind: 'mysql', start: mariadbProgram && startMariadb },
  { name: 'SQLite', kind: 'sqlite', start: startSqlite },
  ...(mysqld
    ? [{ name: 'MySQL', kind: 'mysql', start: (options) => startMariadb({ ...options, mysqld }) }]
    : []),
];

/** The tables that the cases share. */
export const SHOP = `
  create table customers (id integer primary key, name varchar(50) not null, updated_at date);
  create table orders (
    id integer primary key, customer_id integer not null, note varchar(50) default 'none',
    foreign key (customer_id) references customers (id));
  create index orders_by_note on orders (note);
  create view order_names as select o.id, c.name from orders o join customers c on c.id = customer_id;
  insert into customers values (1, 'Ann Lee', '2026-03-01'), (2, 'Bo', null);
  insert into orders values (10, 1, 'delete'), (11, 2, '5'), (12, 1, null);
  create table digits (d integer);
  insert into digits values (0), (1), (2), (3), (4), (5), (6), (7), (8), (9);
  create view thousand as select a.d * 100 + b.d * 10 + c.d as n from digits a, digits b, digits c`;

/** A client of the plugin with one source, and short ways to query it. */
export async function openSource(source, { config = {}, ...options } = {}) {
  const deck = await connect(plugin, {
    config: { sources: { main: source }, ...config },
    ...options,
  });
  const query = (sql, more = {}, call) =>
    deck.call('query_database', { query: sql, ...more }, call);
  return Object.assign(deck, {
    query,
    async rows(sql, params) {
      const { text, data, isError } = await query(sql, { params });
      expect(isError, `${sql}\n${text}`).toBeFalsy();
      return data.rows;
    },
    async error(sql, params) {
      const { text, isError } = await query(sql, { params });
      expect(isError, `${sql}\n${text}`).toBe(true);
      return text;
    },
  });
}

/** The same, closed when the running test ends. */
export async function openForTest(source, options = {}) {
  const deck = await openSource(source, options);
  onTestFinished(() => deck.close());
  return deck;
}
