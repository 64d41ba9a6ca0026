import { execFile } from 'node:child_process';
import { realpath, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import * as z from 'zod';
import { inRepository } from '../../scripts/launch.ts';
import type { Answer, Send } from '../harness/clients.ts';
import { type Row, inTurns, median, overStdio, startUps } from '../harness/measure.ts';
import { type Program, gateway, inPeers } from '../harness/server.ts';

interface Postgres {
  url: string;
  folder: string;
  sql(text: string): Promise<unknown>;
  stop(): Promise<void>;
}

// The default page, and the default row cap.
const PAGE = 100;
const CAP = 1000;
const LARGE = 'select * from events';
const SMALL = 'select * from events where id = ';
const EVENTS = `
  create table events as select n as id, 'user' || n % 9973 || '@example.com' as email,
    timestamp '2026-01-01' + n * interval '1 second' as at, (n % 100000 / 100.0)::numeric(8, 2) as amount,
    n % 3 = 0 as paid from generate_series(1, 2000000) n;
  alter table events add primary key (id)`;

const SALES_MILLIONS = 8;
const SALES = `
  create unlogged table sales as select n % 50 as region, (n % 100000 / 100.0)::numeric(8, 2) as amount
    from generate_series(1, ${SALES_MILLIONS * 1e6}) n`;
const GROUPED_SUM = 'select region, sum(amount) from sales group by region order by region';

/** A server, and how to have it send `rows` rows of a query. Gives the text of its answers. */
interface Contender extends Program {
  read(send: Send, sql: string, rows: number): Promise<string>;
}

const textOf = (answer: Answer) => answer.content?.[0]?.text ?? '';
const pageShape = z.object({ rows: z.instanceof(Array), cursor: z.string().optional() });

/** An answer has a size limit, so many rows take several calls. All of them are timed. */
async function readPages(send: Send, query: string, rows: number) {
  let text = '';
  let cursor: string | undefined;
  for (let limit = rows; limit > 0;) {
    const asked = cursor ? { cursor, limit } : { query, limit };
    const answer = await send('tools/call', { name: 'query_database', arguments: asked });
    const page = pageShape.parse(answer.structuredContent);
    text += textOf(answer);
    cursor = page.cursor;
    limit = cursor ? limit - page.rows.length : 0;
  }
  return text;
}

/** The servers, with the same row cap. */
async function contenders({ url, folder }: Postgres, cap: number) {
  const json = join(folder, `plugdeck-${cap}.json`);
  await writeFile(
    json,
    JSON.stringify({ plugins: { db: { sources: { main: { url, maxRows: cap } } } } }),
  );
  const toml = join(folder, `dbhub-${cap}.toml`);
  await writeFile(
    toml,
    `[[sources]]\nid = "main"\ndsn = "${url}"\n
     [[tools]]\nname = "execute_sql"\nsource = "main"\nreadonly = true\nmax_rows = ${cap}\n`,
  );
  const ours: Contender = { ...gateway(['--plugins', 'db', '--config', json]), read: readPages };
  const peer: Contender = {
    args: [inPeers('node_modules/@bytebase/dbhub/dist/index.js'), '--config', toml],
    read: (send, sql) =>
      send('tools/call', { name: 'execute_sql', arguments: { sql } }).then(textOf),
  };
  const driver: Contender = { ...peer, args: [inPeers('pg-driver.js'), url, String(cap)] };
  return { ours, peer, driver };
}

/** Returns the answer's text, once it has checked the number of rows in it. */
const asker = (contender: Contender, send: Send) => async (sql: string, rows: number) => {
  const text = await contender.read(send, sql, rows);
  if (text.split('@example.com').length - 1 !== rows) throw new Error(`A wrong answer: ${text}`);
  return text;
};

type Ask = ReturnType<typeof asker>;

/** Runs `work` while all of these servers are up. */
function beside<Value>(
  [first, ...others]: Contender[],
  work: (all: Ask[]) => Promise<Value>,
): Promise<Value> {
  if (!first) return work([]);
  return overStdio(first, (send) => beside(others, (asks) => work([asker(first, send), ...asks])));
}

const firstRows = (rows: number) => (all: Ask[]) =>
  inTurns(
    rows > PAGE ? 300 : 1000,
    all.map((ask) => () => ask(LARGE, rows)),
  );

/** From spawn, because DBHub loads its driver and connects at start-up, and we on first use. */
function firstPage(contender: Contender) {
  const spawned = performance.now();
  return overStdio(contender, async (send, server) => {
    const before = await server.usage();
    await asker(contender, send)(LARGE, PAGE);
    const ms = performance.now() - spawned;
    return { ms, mb: ((await server.usage()).rss - before.rss) / 2 ** 20 };
  });
}

/** An aggregate that the server would run with parallel workers. Both must give the same sums. */
async function groupedSum(postgres: Postgres, ours: Program, psql: string): Promise<Row> {
  await postgres.sql(SALES);
  await postgres.sql('vacuum analyze sales');
  const answers = new Set<string>();
  const byPsql = async () => {
    const { stdout } = await promisify(execFile)(psql, [postgres.url, '-XAtF,', '-c', GROUPED_SUM]);
    answers.add(stdout.trim());
  };
  const [mine = NaN, value = NaN] = await overStdio(ours, (send) => {
    const byUs = async () => {
      const answer = await send('tools/call', {
        name: 'query_database',
        arguments: { query: GROUPED_SUM },
      });
      answers.add(pageShape.parse(answer.structuredContent).rows.join('\n'));
    };
    return inTurns(10, [byUs, byPsql]);
  });
  if (answers.size !== 1) throw new Error(`The sums differ: ${[...answers].join('\n\n')}`);
  const peer = { name: 'psql', value, atMost: 1.1 };
  return {
    measure: `A grouped sum over ${SALES_MILLIONS} million rows`,
    unit: 'ms',
    ours: mine,
    peer,
  };
}

async function measure(postgres: Postgres, psql: string): Promise<Row[]> {
  await postgres.sql(EVENTS);
  await postgres.sql('vacuum analyze events');
  const short = await contenders(postgres, PAGE);
  const long = await contenders(postgres, CAP);
  const [ours, peer] = [long.ours, short.peer];
  const row = (
    name: string,
    unit: string,
    [mine = NaN, value = NaN]: number[],
    atMost?: number,
  ) => ({
    measure: name,
    unit,
    ours: mine,
    peer: { name: 'DBHub', value, atMost },
  });

  const besideDriver = ([mine = NaN, , value = NaN]: number[]) => ({
    measure: 'The same',
    unit: 'ms',
    ours: mine,
    peer: { name: 'the driver alone', value },
  });

  const started = await startUps({ ours, peer });
  type Cold = Awaited<ReturnType<typeof firstPage>>;
  const cold: [Cold, Cold][] = [];
  for (let run = 0; run < 5; run++) cold.push([await firstPage(ours), await firstPage(peer)]);
  const coldMs = ([0, 1] as const).map((at) => median(cold.map((pair) => pair[at].ms)));
  const growth = median(cold.map(([mine]) => mine.mb));

  const warm = await beside([ours, peer], async (both) => {
    const small = await inTurns(
      2000,
      both.map((ask) => (run) => ask(`${SMALL}${run + 1}`, 1)),
    );
    const texts = await Promise.all(both.map((ask) => ask(`${SMALL}1 or id <= ${PAGE}`, PAGE)));
    return { small, large: await firstRows(PAGE)(both), chars: texts.map((text) => text.length) };
  });
  const hundred = await beside([short.ours, short.peer, short.driver], firstRows(PAGE));
  const thousand = await beside([long.ours, long.peer, long.driver], firstRows(CAP));
  return [
    row('Start-up', 'ms', [started('ours', 'ms'), started('peer', 'ms')], 0.3),
    row(`First ${PAGE} of 2 million rows, both capped at ${PAGE}`, 'ms', hundred, 0.5),
    besideDriver(hundred),
    row(`First ${CAP} rows, both capped at ${CAP}; ours in several pages`, 'ms', thousand, 0.5),
    besideDriver(thousand),
    row(`First ${PAGE} rows by default: we read ${CAP}, DBHub ${PAGE}`, 'ms', warm.large),
    row('From spawn to that first page', 'ms', coldMs),
    { measure: 'Memory growth for that call', unit: 'MB', ours: growth, atMost: 30 },
    row('One row by its key', 'ms', warm.small, 1),
    row(`Text for ${PAGE} rows`, 'characters', warm.chars, 0.5),
    await groupedSum(postgres, ours, psql),
  ];
}

/** PostgreSQL through the gateway, beside DBHub in read-only mode with its row cap, and beside psql. */
export default async function db(): Promise<Row[]> {
  const support: { postgresProgram: string; startPostgres(): Promise<Postgres> } = await import(
    inRepository('tests/support/postgres.ts')
  );
  const postgres = await support.startPostgres();
  const psql = join(dirname(await realpath(support.postgresProgram)), 'psql');
  return measure(postgres, psql).finally(() => postgres.stop());
}
