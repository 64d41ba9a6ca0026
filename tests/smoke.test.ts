// What differs most between systems: child processes, SQLite, npx's shims and clients' paths.
// `npm run test:smoke` runs this file alone, as the workflows do on macOS and Windows.
import { expect, test } from 'vitest';
import { inRepository } from '../scripts/launch.ts';
import { connectClient, run, textOf, withConfig } from './support/gateway.ts';
import { newUser } from './support/user.ts';

test('serves a calculation, an SQLite query, and an upstream started by npx', async () => {
  const everything = {
    command: 'npx',
    args: ['--no', '--offline', 'mcp-server-everything'],
    cwd: inRepository(''),
  };
  const client = await connectClient({ args: await withConfig({ mcpServers: { everything } }) });
  const said = async (name, args) => textOf(await client.callTool({ name, arguments: args }));
  expect(await said('calculate', { expression: '2^70' })).toContain('1180591620717411303424');
  expect(await said('query_database', { query: 'select 9007199254740992 + 1' })).toContain(
    '9007199254740993',
  );
  expect(await said('everything_echo', { message: 'José 李' })).toContain('José 李');
});

test('install writes an entry that starts', async () => {
  const user = await newUser();
  expect((await user.run(['install', 'cursor'])).status).toBe(0);
  const { command, args } = JSON.parse(user.read('cursor')).mcpServers.plugdeck;
  expect(command).toMatch(/node(\.exe)?$/);
  const { stdout } = await run(['call', 'calculate', 'expression=6*7'], { bin: args[0] });
  expect(stdout).toContain('42');
});
