import { expect, test } from 'vitest';
import { cacheHolding } from './launcher.ts';
import { configPath } from './locations.ts';
import { isGateway } from './recognise.ts';
import { mergedArguments, mergedEntry } from './reinstall.ts';
import { clientSnippets } from './snippets.ts';
import { parseToml } from './edit/toml-edit.ts';

const parsed = (server) =>
  Object.fromEntries(
    clientSnippets(server).map(({ client, format, text }) => [
      client,
      format === 'toml' ? parseToml(text, client) : JSON.parse(text),
    ]),
  );

test('each client gets its own form of a URL with a token', () => {
  const url = 'https://mcp.example/mcp';
  const bearer = (variable) => ({ Authorization: `Bearer \${${variable}}` });
  const inJson = (plugdeck) => ({ mcpServers: { plugdeck } });
  expect(parsed({ url, token: true })).toEqual({
    'claude-desktop': inJson({
      command: 'npx',
      args: [
        '-y',
        'mcp-remote',
        url,
        '--transport',
        'http-only',
        '--header',
        'Authorization:${AUTH_HEADER}',
      ],
      env: { AUTH_HEADER: 'Bearer YOUR_TOKEN' },
    }),
    'claude-code': inJson({ type: 'http', url, headers: bearer('PLUGDECK_TOKEN') }),
    cursor: inJson({ url, headers: bearer('env:PLUGDECK_TOKEN') }),
    vscode: { servers: { plugdeck: { type: 'http', url, headers: bearer('env:PLUGDECK_TOKEN') } } },
    codex: { mcp_servers: { plugdeck: { url, bearer_token_env_var: 'PLUGDECK_TOKEN' } } },
    gemini: inJson({ httpUrl: url, headers: bearer('PLUGDECK_TOKEN') }),
  });
  expect(JSON.stringify(parsed({ url }))).not.toMatch(/TOKEN|Authorization/);
});

const MACHINES = {
  darwin: { platform: 'darwin', home: '/Users/a', cwd: '/p' },
  linux: { platform: 'linux', home: '/home/a', cwd: '/p' },
  win32: { platform: 'win32', home: 'C:\\Users\\a', cwd: 'D:\\p' },
};

test.each([
  [
    'darwin',
    'claude-desktop',
    {},
    '/Users/a/Library/Application Support/Claude/claude_desktop_config.json',
  ],
  ['win32', 'claude-desktop', { APPDATA: 'E:\\R' }, 'E:\\R\\Claude\\claude_desktop_config.json'],
  ['linux', 'claude-desktop', { XDG_CONFIG_HOME: '/x' }, '/x/Claude/claude_desktop_config.json'],
  [
    'darwin',
    'vscode',
    { XDG_CONFIG_HOME: '/x' },
    '/Users/a/Library/Application Support/Code/User/mcp.json',
  ],
  ['win32', 'vscode', {}, 'C:\\Users\\a\\AppData\\Roaming\\Code\\User\\mcp.json'],
  ['linux', 'vscode', {}, '/home/a/.config/Code/User/mcp.json'],
  ['linux', 'claude-code', {}, '/home/a/.claude.json'],
  ['linux', 'claude-code', { CLAUDE_CONFIG_DIR: '/c' }, '/c/.claude.json'],
  ['win32', 'cursor', {}, 'C:\\Users\\a\\.cursor\\mcp.json'],
  ['darwin', 'codex', {}, '/Users/a/.codex/config.toml'],
  ['linux', 'codex', { CODEX_HOME: '/c' }, '/c/config.toml'],
  ['linux', 'gemini', {}, '/home/a/.gemini/settings.json'],
])('on %s, %s with %j keeps its config at %s', (os, client, env, path) => {
  expect(configPath(client, 'user', { ...MACHINES[os], env, exists: () => false })).toBe(path);
});

test("finds the Microsoft Store's Claude Desktop, and a project's file", () => {
  const machine = { ...MACHINES.win32, env: {}, exists: () => true };
  expect(configPath('claude-desktop', 'user', machine)).toMatch(/\\LocalCache\\Roaming\\Claude\\/);
  expect(configPath('claude-desktop', 'project', machine)).toBeUndefined();
  expect(configPath('vscode', 'project', machine)).toBe('D:\\p\\.vscode\\mcp.json');
});

test.each([
  ['/h/.npm/_npx/ab12/node_modules/@plugdeck/gateway/dist/cli.js', '/h/.npm/_npx/ab12'],
  ['C:\\npm-cache\\_npx\\ab12\\node_modules\\plugdeck\\cli.js', 'C:\\npm-cache\\_npx\\ab12'],
  [
    '/h/.cache/pnpm/dlx/ab/cd/node_modules/.pnpm/x/node_modules/x/cli.js',
    '/h/.cache/pnpm/dlx/ab/cd',
  ],
  ['/usr/lib/node_modules/@plugdeck/gateway/dist/cli.js', undefined],
])('the cache that holds %s is %s', (path, cache) => expect(cacheHolding(path)).toBe(cache));

test.each([
  ['npx -y @plugdeck/gateway@0.1.0 --config a', true],
  ['cmd /c npx -y plugdeck', true],
  ['/usr/bin/plugdeck serve', true],
  ['node C:\\x\\node_modules\\@plugdeck\\gateway\\dist\\cli.js', true],
  ['npx -y @plugdeck/tool-db', false],
  ['npx -y file-server /home/a/plugdeck', false],
  ['file-server /home/a/plugdeck', false],
])('whether "%s" is the gateway: %s', (line, is) => {
  const [command, ...args] = line.split(' ');
  expect(isGateway('tools', { command, args })).toBe(is);
});

test('a reinstall replaces only the flags that it is given', () => {
  const args = ['-y', '@plugdeck/gateway', '--config', 'a', '--profile', 'reader', '--plugins=db'];
  const merged = mergedArguments(
    { command: 'npx', args },
    { '--config': 'b', '--plugins': 'system' },
  );
  expect(merged.join(' ')).toBe('--profile reader --config b --plugins system');
});

test("an entry's credentials stay with their host", () => {
  const old = { url: 'https://a.example/sse', headers: { Authorization: 'secret' }, timeout: 5 };
  expect(mergedEntry(old, { url: 'https://a.example/mcp' }).headers).toEqual(old.headers);
  const moved = { httpUrl: 'https://b.example/mcp' };
  expect(mergedEntry(old, moved)).toEqual({ ...moved, timeout: 5 });
});
