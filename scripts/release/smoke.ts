import assert from 'node:assert/strict';
import { mkdirSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { startDify } from '../../packages/tool-dify/test/dify.ts';
import { startShop } from '../../packages/tool-openapi/test/shop.ts';
import { startWeatherServices } from '../../packages/tool-weather/test/services.ts';
import { cleanEnv } from '../launch.ts';

async function call(client: Client, name: string, args: Record<string, unknown>, expected: RegExp) {
  const result = await client.callTool({ name, arguments: args });
  const shown = JSON.stringify(result.content);
  assert.ok(!result.isError && expected.test(shown), `${name} answered ${shown.slice(0, 2000)}`);
}

/** By plugin, a use that needs its workers, assets or native code. */
const USES: Record<string, (client: Client) => Promise<void>> = {
  calculator: (client) =>
    call(client, 'calculate', { expression: '2^70' }, /1180591620717411303424/),
  system: (client) => call(client, 'echo', { message: '你好' }, /你好/),
  db: (client) =>
    call(client, 'query_database', { query: 'select 9007199254740992 + 1' }, /9007199254740993/),
  // Every PNG starts with these bytes.
  weather: (client) => call(client, 'weather_chart', { city: 'Tokyo' }, /"iVBORw0KGgo[^"]{5000}/),
  search: (client) => call(client, 'search_documents', { query: 'narwhal' }, /one tusk/),
  dify: (client) => call(client, 'generate_dify', { message: 'ping' }, /You said: ping/),
  openapi: (client) =>
    call(client, 'shop_get_order', { id: '9007199254740993' }, /:9007199254740993,.*shipped/),
  greeter: (client) => call(client, 'greet', { name: 'Ada' }, /Hello, Ada!/),
  async prompts(client) {
    const prompt = await client.getPrompt({ name: 'code_review', arguments: { code: 'a<b' } });
    assert.match(JSON.stringify(prompt.messages), /a<b/);
  },
};

/** Local stand-ins for the outside services, and the plugins' settings that point at them. */
export async function startServices(folder: string) {
  const [weather, dify, shop] = await Promise.all([
    startWeatherServices(),
    startDify(),
    startShop(),
  ]);
  const notes = join(folder, 'notes');
  mkdirSync(notes);
  writeFileSync(join(notes, 'sea.md'), 'The narwhal has one tusk.');
  return {
    plugins: {
      weather: { endpoints: weather.endpoints },
      search: { providers: [], folders: [notes] },
      dify: { url: dify.url, apiKey: 'app-chat' },
      openapi: { apis: { shop: { spec: `${shop.url}/openapi.yaml` } } },
    },
    close: () => Promise.all([weather.close(), dify.close(), shop.close()]),
  };
}

/** How to start an installed server. */
export interface Installed {
  /** Its working directory and its home. */
  folder: string;
  command: string;
  args?: string[];
  env?: Record<string, string>;
}

/** Starts a server as a client does, checks its version, and uses each of the named plugins. */
export async function smoke(
  { folder, command, args, env }: Installed,
  version: string,
  plugins: string[],
) {
  const client = new Client({ name: 'rehearsal', version: '1.0.0' });
  const PATH = [dirname(process.execPath), '/usr/bin', '/bin'].join(delimiter);
  const whole = cleanEnv({ PATH, HOME: folder, APPDATA: folder, LOCALAPPDATA: folder, ...env });
  const transport = new StdioClientTransport({
    command,
    args,
    cwd: folder,
    env: whole,
    stderr: 'pipe',
  });
  let log = '';
  transport.stderr?.on('data', (text) => (log += text));
  try {
    await client.connect(transport);
    assert.equal(client.getServerVersion()?.version, version);
    for (const name of plugins) {
      const use = USES[name];
      assert.ok(use, `Add a use of "${name}" to scripts/release/smoke.ts.`);
      await use(client);
    }
  } catch (error) {
    console.error(log);
    throw error;
  } finally {
    await client.close();
  }
}
