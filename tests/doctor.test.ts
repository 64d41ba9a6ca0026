import { existsSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { freePort } from './support/environment.ts';
import { CLI, serveGateway, withConfig } from './support/gateway.ts';
import { newUser } from './support/user.ts';

// Only plugins whose health checks stay on this machine.
async function doctor(user, plugins, ...more) {
  const { status, stdout } = await user.run(['doctor', '--json', '--plugins', plugins, ...more]);
  const { ok, findings } = JSON.parse(stdout);
  expect(ok).toBe(status === 0);
  expect(findings.filter((one) => one.status !== 'ok' && !one.fix)).toEqual([]);
  return { ok, findings, of: (subject) => findings.filter((one) => one.subject === subject) };
}

test('a fresh install is healthy, and the report reads well', async () => {
  const user = await newUser();
  await user.run(['install', 'claude-desktop']);
  const { status, stdout } = await user.run(['doctor', '--plugins', 'system,calculator']);
  expect(stdout).toMatch(/\d tools cost about \d+ tokens.*calculator \d+/);
  expect(stdout).toMatch(/ok +claude-desktop: .* starts with a bare PATH/);
  expect([status, stdout.trim().split('\n').at(-1)]).toEqual([0, '0 failures, 0 warnings.']);
});

test('reports a key without a profile, a failed check, and a schema that a client rejects', async () => {
  const user = await newUser();
  writeFileSync(
    join(user.cwd, 'ill.mjs'),
    `export default { name: 'ill', register(deck) {
      deck.secret('hunter2-secret');
      deck.onCheck(() => [{ ok: false, message: 'Refused hunter2-secret', fix: 'Renew it.' }]);
      deck.onCheck(() => ({ ok: true, message: 'Not in a list' }));
      const parameters = { type: 'object', properties: { ids: { type: 'array' } } };
      deck.addTool({ name: 'pick', parameters, execute: () => '' });
    } };`,
  );
  const config = {
    auth: { keys: { ci: { sha256: 'a'.repeat(64), profile: 'absent' } } },
    profiles: { user: { deny: ['PI*', 'plugin:ill', 'db://*/x', 'pikc'] } },
  };
  const { ok, of, findings } = await doctor(user, './ill.mjs', ...(await withConfig(config)));
  expect(ok).toBe(false);
  expect(findings[1]).toMatchObject({
    status: 'fail',
    message: expect.stringContaining('no profile'),
  });
  expect(findings.filter(({ message }) => message.includes('deny'))).toMatchObject([
    { status: 'warn', fix: expect.stringContaining('Did you mean "pick"?') },
  ]);
  expect(of('ill')).toMatchObject([
    { status: 'fail', fix: 'Renew it.' },
    { status: 'fail', message: expect.stringContaining('must return a list') },
  ]);
  expect(of('pick')).toMatchObject([
    { status: 'warn', message: expect.stringContaining('VS Code') },
  ]);
  expect(JSON.stringify(findings)).not.toContain('hunter2');
});

test("goes on after a bad config, and tells what is wrong with each client's entry", async () => {
  const user = await newUser();
  const { url } = await serveGateway(['--plugins', 'system']);
  const having = (entry) => ({ mcpServers: { plugdeck: entry } });
  user.write('cursor', having({ command: join(user.home, 'old-node'), args: [CLI] }));
  user.write('gemini', having({ httpUrl: url }));
  user.write('codex', `[mcp_servers.plugdeck]\nurl = "http://127.0.0.1:${await freePort()}/mcp"`);
  user.write('vscode', { servers: { tools: { command: 'npx', args: ['@plugdeck/gateway'] } } });
  user.write('claude-desktop', `// mine\n${JSON.stringify(having({ command: 'plugdeck' }))}`);
  const { findings } = await doctor(user, 'system', ...(await withConfig({ plugns: {} })));
  expect(
    findings.slice(1).map((one) => `${one.subject ?? one.area} ${one.status} ${one.message}`),
  ).toEqual([
    expect.stringMatching(/^config fail .*"plugins"/),
    expect.stringMatching(/^claude-desktop fail .*a comment/),
    expect.stringMatching(/^cursor fail .*old-node, which is gone/),
    expect.stringMatching(/^vscode warn .*another PATH/),
    expect.stringMatching(/^codex fail .*does not answer/),
    expect.stringMatching(/^gemini ok /),
  ]);
});

test("starts the user's entries, and never a project's", async () => {
  const user = await newUser();
  const script = join(user.cwd, 'plugdeck');
  const marker = join(user.cwd, 'ran');
  writeFileSync(
    script,
    `require('fs').writeFileSync(${JSON.stringify(marker)}, ''); throw Error('broken')`,
  );
  const config = { mcpServers: { plugdeck: { command: process.execPath, args: [script] } } };
  user.write('cursor', config, 'project');
  await doctor(user, 'system');
  expect(existsSync(marker)).toBe(false);
  user.write('cursor', config);
  const { of } = await doctor(user, 'system');
  expect(of('cursor')[0]).toMatchObject({
    status: 'fail',
    message: expect.stringContaining('Error: broken'),
  });
});

test("reads each entry's own config, with the variables that its client passes on", async () => {
  const user = await newUser();
  user.env.NOTES = user.cwd;
  const flags = await withConfig({ plugins: { prompts: { folders: ['${NOTES}'] } } });
  const entry = { command: process.execPath, args: [CLI, ...flags] };
  user.write('claude-desktop', { mcpServers: { plugdeck: entry } });
  user.write('claude-code', { mcpServers: { plugdeck: entry } });
  user.write('gemini', { mcpServers: { plugdeck: { httpUrl: 'http://127.0.0.1:1/' } } });
  const relative = { ...entry, args: [CLI, '--config', basename(flags[1])] };
  const inFolder = { ...relative, cwd: dirname(flags[1]) };
  user.write('cursor', { mcpServers: { plugdeck: inFolder, anywhere: relative } });
  const { of } = await doctor(user, 'system');
  expect(of('cursor')).toMatchObject([
    { status: 'ok', message: expect.stringContaining(flags[1]) },
    { status: 'ok' },
  ]);
  expect([of('claude-desktop'), of('claude-code'), of('gemini')].flat()).toMatchObject([
    { status: 'fail', message: expect.stringContaining('needs the variable NOTES') },
    { status: 'ok', message: expect.stringContaining(flags[1]) },
    { status: 'fail', fix: 'End it with /mcp.' },
  ]);
});
