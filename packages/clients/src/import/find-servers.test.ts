import { mkdirSync, realpathSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { pathToFileURL } from 'node:url';
import { expect, it } from 'vitest';
import { scratchFolder } from '../../../../tests/support/environment.ts';
import { CLIENTS } from '../clients.ts';
import { configPath } from '../locations.ts';
import { projectRecords } from './claude-code.ts';
import { findServers } from './find-servers.ts';
import { translate } from './translate.ts';

const SERVERS = { on: { command: 'a' }, off: { command: 'b', args: ['c'] } };
const TOML = '[mcp_servers.on]\ncommand = "a"\n[mcp_servers.off]\ncommand = "b"\n';

function write(path, content) {
  mkdirSync(dirname(path), { recursive: true });
  if (!path.endsWith('.vscdb')) {
    return writeFileSync(path, typeof content === 'string' ? content : JSON.stringify(content));
  }
  using database = new DatabaseSync(path);
  database.exec('CREATE TABLE ItemTable (key TEXT, value BLOB)');
  const [key, value] = content;
  database.prepare('INSERT INTO ItemTable VALUES (?, ?)').run(key, JSON.stringify(value));
}

/** Finds the servers `on` and `off`, beside files that `filesFor(project)` gives by path from home. */
async function found(id, scope, filesFor) {
  const home = realpathSync(await scratchFolder());
  const cwd = join(home, 'my app');
  const machine = { platform: 'linux', env: {}, home, cwd, exists: () => false };
  write(configPath(id, scope, machine), id === 'codex' ? TOML : { [CLIENTS[id].key]: SERVERS });
  for (const [path, content] of Object.entries(filesFor(cwd))) write(join(home, path), content);
  return findServers(id, scope, machine).servers;
}

const inProject = (record) => (cwd) => ({ '.claude.json': { projects: { [cwd]: record } } });
const file = (path, content) => () => ({ [path]: content });
const claude = (settings) => file('.claude/settings.json', settings);
const workspace = (app, row) => (cwd) => ({
  [`.config/${app}/User/workspaceStorage/1/workspace.json`]: { folder: pathToFileURL(cwd).href },
  [`.config/${app}/User/workspaceStorage/1/state.vscdb`]: row,
});
const profile = (app, row) => file(`.config/${app}/User/globalStorage/state.vscdb`, row);
const slugOf = (cwd) => cwd.replace(/[^a-z\d]+/gi, '-').replace(/^-/, '');

it.each([
  ['claude-code', 'project', 'off', inProject({ disabledMcpjsonServers: ['off'] })],
  ['claude-code', 'project', 'off', inProject({ disabledMcpServers: ['off'] })],
  [
    'claude-code',
    'project',
    'off',
    file('my app/.claude/settings.local.json', { disabledMcpjsonServers: ['off'] }),
  ],
  [
    'claude-code',
    'project',
    '',
    file('.claude.json', { projects: { '/other': { disabledMcpServers: ['off'] } } }),
  ],
  ['claude-code', 'user', '', claude({ disabledMcpjsonServers: ['off'] })],
  ['claude-code', 'user', 'off', claude({ deniedMcpServers: [{ serverCommand: ['b', 'c'] }] })],
  ['claude-code', 'user', 'off', claude({ allowedMcpServers: [{ serverName: 'on' }] })],
  ['claude-code', 'user', 'off', claude({ permissions: { deny: ['mcp__off', 'mcp__on__rm'] } })],
  ['codex', 'project', 'off', file('.codex/config.toml', '[mcp_servers.off]\nenabled = false')],
  [
    'codex',
    'project',
    'on,off',
    (cwd) => ({ '.codex/config.toml': `[projects.'${cwd}']\ntrust_level = "untrusted"` }),
  ],
  [
    'gemini',
    'user',
    'off',
    file('.gemini/mcp-server-enablement.json', { off: { enabled: false } }),
  ],
  ['gemini', 'project', 'off', file('.gemini/settings.json', { mcp: { excluded: [' OFF'] } })],
  ['gemini', 'project', 'off', file('.gemini/settings.json', { mcp: { allowed: ['on'] } })],
  [
    'gemini',
    'project',
    'on,off',
    (cwd) => ({ '.gemini/trustedFolders.json': { '/': 'TRUST_FOLDER', [cwd]: 'DO_NOT_TRUST' } }),
  ],
  [
    'vscode',
    'user',
    'off',
    profile('Code', ['mcp.enablement', [['mcp.config.usrlocal.off', false]]]),
  ],
  [
    'vscode',
    'project',
    'off',
    workspace('Code', ['mcp.enablement', [['mcp.config.ws0.off', false]]]),
  ],
  [
    'vscode',
    'user',
    'on,off',
    file(
      '.config/Code/User/settings.json',
      '{ "a": 1, "a": 2, /* off */ "chat.mcp.access": "none", }',
    ),
  ],
  ['cursor', 'user', 'off', profile('Cursor', ['cursor/disabledGlobalMcpServers', ['user-off']])],
  [
    'cursor',
    'project',
    'off',
    workspace('Cursor', ['cursor/disabledMcpServers', ['project-0-my app-off']]),
  ],
  [
    'cursor',
    'user',
    'off',
    (cwd) => ({ [`.cursor/projects/${slugOf(cwd)}/mcp-disabled.json`]: ['off'] }),
  ],
])('%s, %s scope, case %#: "%s" is refused', async (id, scope, refused, filesFor) => {
  const servers = await found(id, scope, filesFor);
  expect(servers.flatMap(({ name, refusedBy }) => (refusedBy ? name : [])).join()).toBe(refused);
});

it('keeps a tool that Claude Code denies hidden', async () => {
  const [on] = await found(
    'claude-code',
    'user',
    claude({ permissions: { deny: ['mcp__on__rm'] } }),
  );
  expect(on.entry.exclude).toEqual(['rm']);
});

it('stops at a broken file that may hold a refusal', async () => {
  await expect(found('claude-code', 'user', claude('{ "permissions": '))).rejects.toThrow(
    'settings.json',
  );
});

it("finds Claude Code's project under each Windows spelling", () => {
  const keys = [
    'C:\\Work\\app',
    'C:/Work/app',
    'c:/work/app/',
    '\\\\?\\C:\\Work\\app',
    '/c/Work/app',
  ];
  const projects = Object.fromEntries(
    [...keys, 'C:/Work', 'C:/Work/app2'].map((key) => [key, { key }]),
  );
  const records = projectRecords({ projects }, { platform: 'win32', cwd: 'C:\\Work\\app' });
  expect(records.map(({ key }) => key)).toEqual(keys);
});

it.each([
  ['claude-code', { timeout: 600_000, alwaysLoad: true }, { timeoutSeconds: 600 }],
  ['claude-code', { timeout: 30 }, {}],
  ['gemini', { timeout: 1500, authProviderType: 'dynamic_discovery' }, { timeoutSeconds: 1.5 }],
  [
    'gemini',
    { authProviderType: 'google_credentials' },
    { authProviderType: 'google_credentials' },
  ],
  [
    'gemini',
    {
      oauth: {
        enabled: true,
        clientId: 'id',
        scopes: ['a', 'b'],
        redirectUri: 'http://localhost:7777/cb',
      },
    },
    { oauth: { clientId: 'id', scope: 'a b', callbackPort: 7777 } },
  ],
  ['cursor', { auth: { CLIENT_ID: 'id' } }, { oauth: { clientId: 'id' } }],
  [
    'codex',
    {
      default_tools_approval_mode: 'prompt',
      tools: { rm: { approval_mode: 'prompt' } },
      tool_timeout_sec: 90,
    },
    { timeoutSeconds: 90 },
  ],
  [
    'codex',
    {
      env_vars: [{ name: 'A', source: 'local' }],
      scopes: ['a'],
      oauth: { client_id: 'id' },
      auth: 'oauth',
    },
    { env: { A: '${A:-}' }, oauth: { clientId: 'id', scope: 'a' } },
  ],
])('translates %s: %j', (id, theirs, ours) => {
  expect(translate(id, theirs)).toStrictEqual(ours);
});
