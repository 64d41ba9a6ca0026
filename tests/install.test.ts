import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, readFileSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { CLIENTS, CLIENT_IDS, Document } from '@plugdeck/clients';
import { expect, test } from 'vitest';
import gateway from '../apps/gateway/package.json' with { type: 'json' };
import { CLI, cleanEnv } from './support/gateway.ts';
import { newUser } from './support/user.ts';

const entryOf = (user, client, scope) =>
  new Document(user.path(client, scope), CLIENTS[client].format).data[CLIENTS[client].key].plugdeck;

/** Calls a tool through an entry as a desktop program would: elsewhere, with nothing on the PATH. */
function calculateWith({ command, args, env }, user) {
  const params = { name: 'calculate', arguments: { expression: '2^70' } };
  const clientInfo = { name: 'test', version: '1' };
  const input = [
    {
      id: 1,
      method: 'initialize',
      params: { protocolVersion: '2025-06-18', capabilities: {}, clientInfo },
    },
    { id: 2, method: 'tools/call', params },
  ].map((message) => `${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
  const bare = cleanEnv({ ...user.env, PATH: '', ...env });
  return execFileSync(command, args, {
    cwd: user.home,
    env: bare,
    input: input.join(''),
    encoding: 'utf8',
    stdio: 'pipe',
  });
}

test.each(CLIENT_IDS)('installs into %s', async (client) => {
  const user = await newUser();
  expect(await user.run(['install', client])).toMatchObject({ status: 0, stderr: '' });
  expect(entryOf(user, client).args).toEqual([CLI]);
});

test('a second run changes nothing, and uninstall gives the file back', async () => {
  const user = await newUser();
  const before = '\uFEFF{\r\n\t// 我的\r\n\t"servers": {\r\n\t\t"a": { "url": "x" },\r\n\t},\r\n}';
  user.write('vscode', before, 'project');
  const install = ['install', 'vscode', '--scope', 'project'];
  const backup = /as it was: (.*)/.exec((await user.run(install)).stdout)[1];
  const after = user.read('vscode', 'project');
  expect((await user.run(install)).stdout).toContain('already');
  expect([user.read('vscode', 'project'), readFileSync(backup, 'utf8')]).toEqual([after, before]);
  expect(readdirSync(join(user.cwd, '.vscode'))).toEqual(['mcp.json']);
  await user.run(['uninstall', 'vscode', '--scope', 'project']);
  expect(user.read('vscode', 'project')).toBe(before);
});

test('relative paths become absolute, and what the user added to the entry stays', async () => {
  const user = await newUser();
  const config = join(user.cwd, 'my.json');
  writeFileSync(config, '');
  user.write('cursor', {
    mcpServers: { plugdeck: { url: 'http://old', env: { KEY: 'k' }, timeout: 5 } },
  });
  await user.run(['install', 'cursor', '--config', 'my.json']);
  await user.run(['install', 'cursor']);
  const entry = entryOf(user, 'cursor');
  expect(entry).toMatchObject({ args: [CLI, '--config', config], env: { KEY: 'k' }, timeout: 5 });
  expect(entry).not.toHaveProperty('url');
  expect(calculateWith(entry, user)).toContain('1180591620717411303424');
});

test("an entry written from npx's cache outlives the cache, and creates plugins", async () => {
  const user = await newUser();
  const dist = join(user.home, '.npm/_npx/0a1b/node_modules/@plugdeck/gateway/dist');
  cpSync(dirname(CLI), dist, { recursive: true });
  writeFileSync(join(dist, '../package.json'), '{ "type": "module" }');
  await user.run(['install', 'codex', '--plugins', 'calculator'], { bin: join(dist, 'cli.js') });
  rmSync(join(user.home, '.npm'), { recursive: true });
  const entry = entryOf(user, 'codex');
  expect(calculateWith(entry, user)).toContain('1180591620717411303424');

  // Outside a checkout there is no core to link to.
  const { stdout } = await user.run(['create', 'mine'], { bin: entry.args[0] });
  expect(stdout.includes('not on npm yet')).toBe(gateway.repository.url.includes('OWNER'));
  expect(readFileSync(join(user.cwd, 'mine/package.json'), 'utf8')).not.toContain('file:');
});

test('--print writes no config, and gives a bare address its path', async () => {
  const user = await newUser();
  const { stdout } = await user.run([
    'install',
    'gemini',
    '--print',
    '--url',
    'http://127.0.0.1:1',
  ]);
  expect(JSON.parse(stdout)).toEqual({
    mcpServers: { plugdeck: { httpUrl: 'http://127.0.0.1:1/mcp' } },
  });
  expect(existsSync(user.path('gemini'))).toBe(false);
});

test.each([
  ['install cursr', 'Did you mean "cursor"?'],
  ['install claude-desktop --scope project', 'has no project scope'],
  ['install claude-desktop --url http://127.0.0.1:1/mcp', 'cannot reach a URL'],
  ['install cursor', 'line 1, column 2: not valid JSON'],
])('%s is refused', async (line, message) => {
  const user = await newUser();
  user.write('cursor', '{oops');
  const { status, stderr } = await user.run(line.split(' '));
  expect([status, stderr, user.read('cursor')]).toEqual([
    1,
    expect.stringContaining(message),
    '{oops',
  ]);
});

test('create makes a package with the name of its folder, and overwrites nothing', async () => {
  const user = await newUser();
  expect((await user.run(['create', 'Café Tools'])).status).toBe(0);
  const read = (name) => readFileSync(join(user.cwd, 'Café Tools', name), 'utf8');
  expect(JSON.parse(read('package.json'))).toMatchObject({
    name: 'cafe-tools',
    mcpName: JSON.parse(read('server.json')).name,
  });
  expect(read('src/index.ts')).toContain("name: 'cafe-tools'");
  expect(read('.gitignore')).toContain('node_modules');
  expect((await user.run(['create', 'Café Tools'])).stderr).toContain('It is not empty');
});
