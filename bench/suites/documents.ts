import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { configFlags } from '../harness/adders.ts';
import type { Send } from '../harness/clients.ts';
import {
  type Message,
  readMessages,
  subjectQueries,
  writeMessages,
} from '../harness/mail-corpus.ts';
import { type Row, median, overStdio, percentile } from '../harness/measure.ts';
import { type Program, gateway, inPeers } from '../harness/server.ts';

const DOCUMENTS = 5000;

interface Found {
  results: { path: string }[];
  filesSearched: number;
  complete: boolean;
}

async function search(send: Send, query: string) {
  const params = { name: 'search_documents', arguments: { query, maxResults: 10 } };
  return (await send('tools/call', params)).structuredContent as Found;
}

/** The resident memory of a process and its children, since the index is in a child. */
function megabytesOf(pid: number | undefined) {
  const table = execFileSync('ps', ['-A', '-o', 'pid=,ppid=,rss='], { encoding: 'utf8' });
  const processes = table.split('\n').map((line) => line.trim().split(/\s+/).map(Number));
  const family = processes.filter(([own, parent]) => own === pid || parent === pid);
  return family.reduce((sum, [, , kilobytes = 0]) => sum + kilobytes / 1024, 0);
}

/** From spawn to the first answer that covers every file, then each query once. */
function measure(program: Program, files: number, messages: Message[], queries: string[]) {
  const started = performance.now();
  return overStdio(program, async (send, { child }) => {
    for (let found; !found?.complete || found.filesSearched !== files;) {
      found = await search(send, 'linux');
      if (performance.now() - started > 600_000) throw new Error('Indexing did not finish.');
    }
    const seconds = (performance.now() - started) / 1000;
    const megabytes = megabytesOf(child.pid);
    const times: number[] = [];
    const ranks: number[] = [];
    for (const query of queries) {
      const asked = performance.now();
      const { results } = await search(send, query);
      times.push(performance.now() - asked);
      const subjects = results.map(
        ({ path }) => messages[Number.parseInt(basename(path))]?.subject,
      );
      ranks.push(subjects.indexOf(query) + 1 || Infinity);
    }
    const mean = (score: (rank: number) => number) =>
      ranks.reduce((sum, rank) => sum + score(rank), 0) / ranks.length;
    return {
      seconds,
      megabytes,
      median: median(times),
      p95: percentile(times, 0.95),
      reciprocalRank: mean((rank) => 1 / rank),
      inTopTen: mean((rank) => (rank <= 10 ? 100 : 0)),
    };
  });
}

const plugdeck = (folder: string) =>
  gateway(configFlags({ plugins: { search: { providers: [], folders: [folder] } } }));

/** `search_documents` over stdio on real mail, beside MiniSearch and at ten times the size. */
export default async function documents(): Promise<Row[]> {
  const messages = readMessages(DOCUMENTS);
  const queries = subjectQueries(messages);
  const scratch = mkdtempSync(join(tmpdir(), 'plugdeck-bench-'));
  try {
    const [small, large] = [join(scratch, 'small'), join(scratch, 'large')];
    writeMessages(small, messages, 1);
    const minisearch = { args: [inPeers('minisearch.js')], env: { FOLDER: small } };
    const ours = await measure(plugdeck(small), DOCUMENTS, messages, queries);
    const theirs = await measure(minisearch, DOCUMENTS, messages, queries);
    writeMessages(large, messages, 10);
    const tenfold = await measure(plugdeck(large), DOCUMENTS * 10, messages, queries);

    type Key = keyof typeof ours;
    const beside = (measure: string, unit: string, key: Key, atMost?: number): Row => ({
      measure,
      unit,
      ours: ours[key],
      peer: { name: 'MiniSearch', value: theirs[key], atMost },
    });
    const grown = (measure: string, unit: string, key: Key, atMost?: number): Row => ({
      measure: `50,000 documents: ${measure}`,
      unit,
      ours: tenfold[key],
      peer: { name: '5,000', value: ours[key], atMost },
    });
    const size = messages.reduce((sum, { body }) => sum + body.length / 1e6, 0).toFixed(0);
    return [
      beside(`5,000 documents, ${size} MB: from spawn to all indexed`, 's', 'seconds', 0.5),
      beside('Memory, with child processes', 'MB', 'megabytes'),
      beside('Search, median', 'ms', 'median'),
      { ...beside('Search, 95th percentile', 'ms', 'p95'), atMost: 20 },
      beside(`${queries.length} subjects: thread in the top 10`, '%', 'inTopTen'),
      beside('Mean reciprocal rank at 10', '', 'reciprocalRank'),
      grown('from spawn to all indexed', 's', 'seconds', 10),
      grown('memory', 'MB', 'megabytes', 10),
      grown('search, 95th percentile', 'ms', 'p95'),
    ];
  } finally {
    rmSync(scratch, { recursive: true });
  }
}
