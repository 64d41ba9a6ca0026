// fixtures/released holds what users stored with commit 1123334. Never change those files: add a
// sample beside them when a format gets a new version.
import { hash } from 'node:crypto';
import { cpSync, readFileSync, readdirSync, writeFileSync } from 'node:fs';
import { join, parse } from 'node:path';
import { expect, test } from 'vitest';
import { scratchFolder } from './support/environment.ts';
import { CLI, connectClient, fixture, serveGateway, textOf } from './support/gateway.ts';
import { newUser } from './support/user.ts';

const ANALYST = { authorization: 'Bearer pdk_4bsb4lcoKsWQpjbfFGCsVQk2Xxole7zSNvsoGeX2LaA' };

test('the config, its key, lockfile 1 and a prompt file keep their meaning', async () => {
  const folder = await scratchFolder();
  cpSync(fixture('released/config'), folder, { recursive: true });
  const { url } = await serveGateway(['--config', join(folder, 'plugdeck.json')], {
    env: { LATER: '1' },
  });
  await expect(connectClient(url)).rejects.toThrow(/./);
  const client = await connectClient(url, { headers: ANALYST });

  const names = (await client.listTools()).tools.map(({ name }) => name);
  expect(names).toEqual(expect.arrayContaining(['calculate', 'notes_find']));
  expect(names.filter((name) => /^echo$|added_later|weather/.test(name))).toEqual([]);
  expect(textOf(await client.callTool({ name: 'notes_find', arguments: {} }))).toBe('One note.');

  const { messages } = await client.getPrompt({ name: 'explain', arguments: { code: 'a<b' } });
  expect(messages.map(({ role, content }) => [role, content.text])).toEqual([
    ['user', 'Give a brief explanation of this code, keeping {{ braces }}:\n\n```js\na<b\n```'],
    ['assistant', 'It costs $5.'],
  ]);
});

test.runIf(process.platform === 'linux')('a login of version 1 signs in', async () => {
  const env = { PLUGDECK_TOKEN: 'stored-access-token' };
  const { url } = await serveGateway(['--plugins', 'calculator'], { env });
  const user = await newUser();
  const folder = join(user.env.XDG_CONFIG_HOME, 'plugdeck');
  const name = `${hash('sha256', url).slice(0, 32)}.json`;
  cpSync(fixture('released/login.json'), join(folder, 'logins', name));
  writeFileSync(join(folder, 'plugdeck.json'), JSON.stringify({ mcpServers: { far: { url } } }));
  const { stdout } = await user.run(['call', 'far_calculate', 'expression=6*7']);
  expect(stdout).toContain('42');
});

test("each client's entry is recognised, and installing again gives it this Node", async () => {
  const user = await newUser();
  const clients = readdirSync(fixture('released/clients')).map((file) => {
    const client = parse(file).name;
    user.write(client, readFileSync(fixture(`released/clients/${file}`), 'utf8'));
    return client;
  });
  const { findings } = JSON.parse(
    (await user.run(['doctor', '--json', '--plugins', 'system'])).stdout,
  );
  for (const client of clients) {
    expect(findings).toContainEqual(
      expect.objectContaining({ subject: client, fix: `Run: plugdeck install ${client}` }),
    );
    await user.run(['install', client]);
    expect(user.read(client)).toContain(JSON.stringify(CLI));
    expect(user.read(client)).not.toContain('node-20');
  }
});
