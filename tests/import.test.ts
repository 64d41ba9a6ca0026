import { chmodSync, existsSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Document } from '@plugdeck/clients';
import { expect, test } from 'vitest';
import { inRepository } from '../scripts/launch.ts';
import { CLI } from './support/gateway.ts';
import { newUser } from './support/user.ts';

const personal = (servers) =>
  Object.fromEntries(
    Object.entries(servers).map(([name, one]) => [name, { ...one, personal: true }]),
  );

async function importing(client, content, { scope = 'user', config, env } = {}) {
  const user = await newUser();
  const path = join(user.home, 'plugdeck.json');
  user.write(client, content, scope);
  if (config) writeFileSync(path, config);
  const run = (...args) => user.run([...args, '--config', path], { env });
  const again = () => run('import', client, '--scope', scope);
  const result = await again();
  return { ...result, user, path, run, again, servers: new Document(path, 'json').data.mcpServers };
}

test('an imported server works, Plugdeck is left out, and a second run changes nothing', async () => {
  const clock = {
    command: process.execPath,
    args: [inRepository('packages/tool-system/dist/cli.js')],
  };
  const mcpServers = {
    clock,
    gone: { command: 'no-such-program' },
    mine: { command: 'other' },
    deck: { command: process.execPath, args: [CLI] },
    published: { command: 'npx', args: ['-y', '@plugdeck/gateway@latest'] },
    served: { url: 'http://localhost:3001/mcp' },
    bridged: { command: 'npx', args: ['mcp-remote', 'http://127.0.0.1:3001/mcp'] },
  };
  const config = '\uFEFF{\r\n  // 我的\r\n  "mcpServers": { "mine": { "disabled": true }, },\r\n}';
  const { status, servers, path, run, again } = await importing(
    'cursor',
    { mcpServers },
    { config },
  );
  expect([status, servers]).toEqual([
    0,
    { mine: { disabled: true }, ...personal({ clock, gone: mcpServers.gone }) },
  ]);
  const written = readFileSync(path, 'utf8');
  expect(written).toMatch(/^\uFEFF\{\r\n {2}\/\/ 我的\r\n/);
  expect((await again()).stdout).toContain('clock: already there');
  expect([written, config]).toEqual(
    [path, `${path}.plugdeck.bak`].map((one) => readFileSync(one, 'utf8')),
  );

  const { findings } = JSON.parse(
    (await run('doctor', '--json', '--plugins', 'clock,gone')).stdout,
  );
  expect(findings.filter(({ area }) => area === 'upstreams')).toMatchObject([
    { subject: 'clock', status: 'ok', message: expect.stringMatching(/\d tools/) },
    { subject: 'gone', status: 'fail', fix: expect.any(String) },
  ]);
});

test("VS Code's variables are translated, and nothing imported stops start-up", async () => {
  const servers = {
    local: { command: './run', args: ['${workspaceFolder}', '${env:SET}'], envFile: '.env' },
    asks: { type: 'http', url: 'http://127.0.0.1:9/', headers: { Key: '${input:api-key}' } },
    odd: { command: 'x', sandboxEnabled: true },
  };
  const result = await importing('vscode', { servers }, { scope: 'project', env: { SET: '1' } });
  const { cwd } = result.user;
  expect(result.servers).toEqual(
    personal({
      local: { command: './run', args: [cwd, '${env:SET}'], cwd, envFile: join(cwd, '.env') },
      asks: { ...servers.asks, headers: { Key: '${INPUT_API_KEY}' }, disabled: true },
    }),
  );
  expect(result.stdout).toMatch(/asks: .*set INPUT_API_KEY.*\nodd: left out: .*sandboxEnabled/);
  expect(result.status).toBe(1);
  expect((await result.run('call', 'echo', 'message=up')).stdout).toBe('up\n');
});

test("Codex's keys get Plugdeck's names, and its text stays text", async () => {
  const toml = `[mcp_servers.sh]
command = "sh"
args = ['\${HOME}']
env_vars = ["LANG"]
startup_timeout_sec = 5
disabled_tools = ["rm"]
[mcp_servers.wiki]
url = "http://127.0.0.1:9/"
bearer_token_env_var = "WIKI"
http_headers = { A = "b" }`;
  expect((await importing('codex', toml, { env: { WIKI: 'the-token' } })).servers).toEqual(
    personal({
      sh: { command: 'sh', args: ['$${HOME}'], env: { LANG: '${LANG:-}' }, exclude: ['rm'] },
      wiki: { url: 'http://127.0.0.1:9/', headers: { A: 'b', Authorization: 'Bearer ${WIKI}' } },
    }),
  );
});

test('a server that Gemini CLI turns off stays off', async () => {
  const settings = {
    mcp: { excluded: ['a'] },
    mcpServers: { a: { command: 'x', env: { K: '$KEY' } } },
  };
  expect((await importing('gemini', settings)).servers).toEqual(
    personal({
      a: { command: 'x', env: { K: '${KEY}' }, disabled: true },
    }),
  );
});

test('an empty file has nothing to import, and makes no config', async () => {
  const { status, stdout, path } = await importing('claude-desktop', '');
  expect([status, stdout, existsSync(path)]).toEqual([
    0,
    expect.stringContaining('no servers'),
    false,
  ]);
});

test.skipIf(process.platform === 'win32')(
  "Claude Code's servers for one project stay private",
  async () => {
    const { user, path, again } = await importing('claude-code', '', {
      scope: 'project',
      config: '{}',
    });
    user.write('claude-code', {
      projects: { [user.cwd]: { mcpServers: { a: { command: 'x' } } } },
    });
    chmodSync(user.path('claude-code'), 0o600);
    chmodSync(path, 0o644);
    expect((await again()).stdout).toContain('a: copied');
    expect(statSync(path).mode & 0o777).toBe(0o600);
  },
);
