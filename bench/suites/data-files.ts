import { execFile } from 'node:child_process';
import { realpath, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { DuckDBInstance } from '@duckdb/node-api';
import * as z from 'zod';
import { inRepository } from '../../scripts/launch.ts';
import { configFlags } from '../harness/adders.ts';
import type { Send } from '../harness/clients.ts';
import { type Row, inTurns, overStdio, timed } from '../harness/measure.ts';
import { gateway } from '../harness/server.ts';

interface Postgres {
  url: string;
  folder: string;
  sql(text: string): Promise<unknown>;
  stop(): Promise<void>;
}

const FILE_ROWS = Number(process.env.PLUGDECK_BENCH_ROWS ?? 2_000_000);
const EXPORT_ROWS = FILE_ROWS / 2;
const REGIONS = 7;

/** The same SQL makes the rows in DuckDB and in PostgreSQL. */
const sales = (rows: number) => `
  select n as id, 'user' || n % 9973 || '@example.com' as email, 'region ' || n % ${REGIONS} as region,
    timestamp '2026-01-01' + n * interval '1 second' as sold, (n % 100000 / 100.0)::numeric(8, 2) as amount
  from generate_series(1, ${rows}) as t(n)`;
const grouped = (table: string) => `select region, count(*), sum(amount) from ${table} group by 1`;

const beside = (name: string, [ours = NaN, value = NaN]: number[], atMost?: number) => ({
  unit: 'ms',
  ours,
  peer: { name, value, atMost },
});

const call = async (send: Send, name: string, args: object) =>
  (await send('tools/call', { name, arguments: args })).structuredContent;

async function queries(send: Send, folder: string): Promise<Row[]> {
  const instance = await DuckDBInstance.create();
  const db = await instance.connect();
  const [parquet, csv] = [`'${join(folder, 'typed.parquet')}'`, `'${join(folder, 'text.csv')}'`];
  await db.run(`copy (${sales(FILE_ROWS)}) to ${parquet}; copy (from ${parquet}) to ${csv}`);
  const answer = z.object({ rows: z.array(z.unknown()).length(REGIONS) });
  const ours = (table: string) => async () =>
    answer.parse(await call(send, 'query_database', { source: 'files', query: grouped(table) }));
  const bare = (file: string) => async () => (await db.runAndReadAll(grouped(file))).getRows();

  const onParquet = await inTurns(60, [ours('typed'), bare(parquet)]);
  const first = await timed(ours('text'));
  const onCsv = await inTurns(10, [ours('text'), bare(csv)]);
  instance.closeSync();
  return [
    {
      measure: `A grouped sum over ${FILE_ROWS} rows of Parquet`,
      ...beside('DuckDB', onParquet, 1.2),
    },
    { measure: 'The same on a CSV that was queried before', ...beside('DuckDB', onCsv, 0.5) },
    { measure: 'The first query of that CSV', ...beside('DuckDB', [first, onCsv[1] ?? NaN]) },
  ];
}

async function exports(send: Send, postgres: Postgres, psql: string): Promise<Row[]> {
  await postgres.sql(`create table sales as ${sales(EXPORT_ROWS)}`);
  await postgres.sql('vacuum analyze sales');
  const query = 'select * from sales';
  const answer = z.object({ rows: z.literal(EXPORT_ROWS), bytes: z.number() });
  const ours = async (format: string) =>
    answer.parse(await call(send, 'export_query', { source: 'postgres', query, format }));
  const copied = join(postgres.folder, 'copied');
  const copy = () =>
    promisify(execFile)(psql, [postgres.url, '-c', `\\copy (${query}) to '${copied}' csv header`]);

  const times = await inTurns(6, [() => ours('csv'), copy]);
  if ((await ours('csv')).bytes !== (await stat(copied)).size) throw new Error('The files differ.');
  const rows: Row[] = [
    {
      measure: `Exporting ${EXPORT_ROWS} PostgreSQL rows as CSV`,
      ...beside("psql's \\copy", times, 2),
    },
  ];
  for (const format of ['json', 'parquet', 'xlsx']) {
    rows.push({
      measure: `The same as ${format}`,
      unit: 'ms',
      ours: await timed(() => ours(format)),
    });
  }
  return rows;
}

/** Queries over files beside bare DuckDB, and exports beside psql. */
export default async function dataFiles(): Promise<Row[]> {
  const support: { postgresProgram: string; startPostgres(): Promise<Postgres> } = await import(
    inRepository('tests/support/postgres.ts')
  );
  const postgres = await support.startPostgres();
  const { url, folder } = postgres;
  const sources = { files: { url: `file:${folder}` }, postgres: { url } };
  const flags = configFlags({
    plugins: { db: { sources, exportFolder: join(folder, 'exports') } },
  });
  // Debian's psql on the PATH is a Perl script, which would add to its time.
  const psql = join(dirname(await realpath(support.postgresProgram)), 'psql');
  return overStdio(gateway(['--plugins', 'db', ...flags]), async (send) => [
    ...(await queries(send, folder)),
    ...(await exports(send, postgres, psql)),
  ]).finally(() => postgres.stop());
}
