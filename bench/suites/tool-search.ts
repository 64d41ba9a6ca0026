// The ToolE data set (MIT) of "MetaTool Benchmark: Deciding Whether to Use Tools and Which to Use",
// Yue Huang et al., arXiv:2310.03128. METATOOL names the `dataset` folder of HowieHwong/MetaTool.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import * as z from 'zod';
import { inRepository } from '../../scripts/launch.ts';
import { configFlags } from '../harness/adders.ts';
import type { Send } from '../harness/clients.ts';
import { type Row, overStdio } from '../harness/measure.ts';
import { gateway } from '../harness/server.ts';

const found = z.object({ tools: z.array(z.object({ description: z.string() })) }).optional();

/** Each query, with the description of the tool that the data set gives for it. */
function readQueries(folder: string, descriptions: Record<string, string>) {
  const csv = readFileSync(join(folder, 'data/all_clean_data.csv'), 'utf8');
  const [, ...rows] = csv.matchAll(/^(?:"((?:[^"]|"")*)"|([^,\n]*)),(.+)$/gm);
  return rows.map(([, quoted, plain = '', tool = '']) => {
    const wanted = descriptions[tool];
    if (!wanted) throw new Error(`plugin_des.json has no tool "${tool}".`);
    return { query: quoted?.replaceAll('""', '"') ?? plain, wanted };
  });
}

async function rankOf(send: Send, query: string, wanted: string) {
  const params = { name: 'search_tools', arguments: { query: query.slice(0, 1000), limit: 20 } };
  const { tools = [] } = found.parse((await send('tools/call', params)).structuredContent) ?? {};
  return tools.findIndex(({ description }) => description === wanted) + 1 || Infinity;
}

/** How often `search_tools` finds the right one of an upstream's tools, for a user's whole request. */
export default async function toolSearch(): Promise<Row[] | string> {
  const folder = process.env.METATOOL;
  if (!folder) return "Not run. Set METATOOL to the MetaTool repository's `dataset` folder.";
  const descriptions = z
    .record(z.string(), z.string())
    .parse(JSON.parse(readFileSync(join(folder, 'plugin_des.json'), 'utf8')));
  const queries = readQueries(folder, descriptions);
  const tools = Object.entries(descriptions).map(([name, description]) => ({ name, description }));
  const scratch = mkdtempSync(join(tmpdir(), 'plugdeck-bench-'));
  try {
    const TOOLS = join(scratch, 'tools.json');
    writeFileSync(TOOLS, JSON.stringify(tools));
    const toole = {
      command: process.execPath,
      args: [inRepository('apps/gateway/test/plain-server.js')],
      env: { TOOLS },
      prefix: '',
      include: Object.keys(descriptions),
    };
    const flags = configFlags({ toolSearch: true, mcpServers: { toole } });
    const ranks = await overStdio(gateway([...flags, '--plugins', 'toole']), async (send) => {
      const all: number[] = [];
      for (const { query, wanted } of queries) all.push(await rankOf(send, query, wanted));
      return all;
    });
    const size = `${ranks.length.toLocaleString('en-US')} queries, ${tools.length} tools`;
    return [1, 5, 20].map((top) => ({
      measure: `${size}: right tool in the top ${top}`,
      unit: '%',
      ours: (100 * ranks.filter((rank) => rank <= top).length) / ranks.length,
    }));
  } finally {
    rmSync(scratch, { recursive: true });
  }
}
