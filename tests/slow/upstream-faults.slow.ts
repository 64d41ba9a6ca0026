import { writeFile } from 'node:fs/promises';
import { delimiter, dirname, join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { olderOverHttp } from '../../apps/gateway/test/older-server.js';
import { scratchFolder } from '../support/environment.ts';
import { CLI, connectClient, run, withConfig } from '../support/gateway.ts';
import { localServer } from '../support/local-server.ts';
import { alive, call, front, journal, listed, plain, toolNames } from '../support/upstreams.ts';

const API_KEY = 'hunter2-hunter2';

it('shares one process, and after a crash fails only its calls and repeats none', async () => {
  const JOURNAL = join(await scratchFolder(), 'journal');
  const { client, url, log } = await front({ up: plain({ JOURNAL, API_KEY }), other: plain() });
  await listed(client, 'up_pid', 'other_pid');
  const { text: pid } = await call(client, 'up_pid');
  expect((await call(await connectClient(url, { era: 'legacy' }), 'up_pid')).text).toBe(pid);

  const [lost, spared] = [call(client, 'up_hold'), call(client, 'other_hold')];
  const holding = async (name) => (await call(client, name)).text;
  await expect.poll(() => Promise.all(['up_held', 'other_held'].map(holding))).toEqual(['1', '1']);
  for (const failed of await Promise.all([call(client, 'up_crash'), lost])) {
    expect(failed).toMatchObject({
      isError: true,
      text: 'The server "up" exited with status 3. The call may have taken effect, and was not repeated. Check before you call again.',
    });
  }
  expect((await call(client, 'up_pid')).text).toMatch(new RegExp(`^(?!${pid}$)\\d+$`));
  await call(client, 'other_release');
  expect((await spared).text).toBe('released');
  expect(journal(JOURNAL, 'call').filter((line) => /crash|hold/.test(line))).toEqual([
    'call hold',
    'call crash',
  ]);
  await expect.poll(log).toContain('fatal: the key [hidden] is no good');
  await expect(call(client, 'up_fail')).rejects.toMatchObject({
    code: -32050,
    message: expect.stringContaining('bad key [hidden]'),
    data: { n: 1 },
  });
  expect(log()).not.toContain(API_KEY);
});

it('holds only lists and unknown names while a server starts', async () => {
  const GATE = join(await scratchFolder(), 'gate');
  const flags = await withConfig({ mcpServers: { slow: plain({ GATE }) } });
  const client = await connectClient({ args: flags }, { era: 'legacy' });
  const [names, early] = [toolNames(client), client.callTool({ name: 'slow_echo', arguments: {} })];
  // Had this waited, the bound would pass with the gate still shut, and the list would lack the tool.
  await client.callTool({ name: 'get_time' });
  await writeFile(GATE, '');
  expect(await names).toContain('slow_echo');
  expect((await early).isError).toBeFalsy();
});

it('finds node for a server when the gateway has a bare PATH', async () => {
  const { client } = await front(
    { bare: plain({}, { command: 'node' }) },
    { env: { PATH: await scratchFolder() } },
  );
  await listed(client, 'bare_echo');
  expect((await call(client, 'bare_echo')).isError).toBeFalsy();
});

it('serves without a slow, dead or missing server, backs off, and adds a late one', async () => {
  const folder = await scratchFolder();
  const [GATE, JOURNAL] = [join(folder, 'gate'), join(folder, 'journal')];
  const { client, flags } = await front({
    slow: plain({ GATE }),
    dead: plain({ DIE: 1, JOURNAL, API_KEY }),
    missing: { command: 'no-such-program' },
    deaf: plain({ UNKNOWN: 'ignore', REVISION: '2024-11-05' }),
    touchy: plain({ UNKNOWN: 'exit' }),
  });
  await listed(client, 'deaf_echo', 'touchy_echo');
  expect(await toolNames(client)).not.toContain('slow_echo');
  await writeFile(GATE, '');
  await listed(client, 'slow_echo');

  // Each attempt starts it twice, once for each way of opening.
  await expect.poll(() => journal(JOURNAL, 'start').length).toBeGreaterThanOrEqual(9);
  const starts = journal(JOURNAL, 'start').map((line) => Number(line.slice(6)));
  for (const attempt of [1, 2, 3, 4]) {
    expect(starts[2 * attempt] - starts[2 * attempt - 1]).toBeGreaterThanOrEqual(
      120 * 2 ** attempt,
    );
  }
  const { stdout } = await run(['doctor', ...flags, '--plugins', 'dead,missing']);
  expect(stdout).toMatch(
    /dead: It exited with status 3[^]*fatal: the key \[hidden\][^]*command was not found/,
  );
});

it('survives noise, huge results and results that are not MCP, and keeps its variables', async () => {
  const config = { resultCharacters: false, limits: { resultBytes: 13_000_000 } };
  const { client } = await front(
    { up: plain({ OWN: 7 }) },
    { config, env: { AWS_SECRET_ACCESS_KEY: 'not-for-children' } },
  );
  await listed(client, 'up_pid');
  const { text: pid } = await call(client, 'up_pid');
  expect((await call(client, 'up_noisy')).text).toBe('heard');
  expect((await call(client, 'up_big', { size: 12_000_000 })).text).toHaveLength(12_000_000);
  expect((await call(client, 'up_big', { size: 13_000_001 })).text).toContain('limits.resultBytes');
  expect(
    (await call(client, 'up_raw', { result: { content: [{ type: 'image' }] } })).text,
  ).toContain('not valid MCP');
  expect((await call(client, 'up_raw', { result: 'done' })).text).toContain(
    'neither a result nor an error',
  );
  const env = JSON.parse((await call(client, 'up_env')).text);
  expect(env).toMatchObject({
    OWN: '7',
    PATH: process.env.PATH + delimiter + dirname(process.execPath),
  });
  expect(Object.keys(env).filter((name) => /AWS|PLUGDECK_CONFIG/.test(name))).toEqual([]);
  expect((await call(client, 'up_pid')).text).toBe(pid);
});

it.skipIf(process.platform === 'win32').each(['SIGTERM', 'SIGKILL'])(
  'leaves no child or grandchild after %s, even those that ignore SIGTERM',
  async (signal) => {
    const { client, child } = await front({ up: plain() });
    await listed(client, 'up_offspring');
    const pids = (await call(client, 'up_offspring')).text.split(' ');
    expect(pids.map(alive)).toEqual([true, true]);
    child.kill(signal);
    await expect.poll(() => pids.map(alive)).toEqual([false, false]);
  },
);

it("renews a session, repeats no call that broke off, and sends no client's token", async () => {
  const sessions = new Map();
  const handle = olderOverHttp('old', sessions);
  const server = await localServer((request, response) =>
    request.body.includes('"waiting"') ? response.destroy() : handle(request, response),
  );
  const elsewhere = await localServer((_, response) => response.end());
  const moved = await localServer((_, response) =>
    response.writeHead(307, { location: elsewhere.url }).end(),
  );
  onTestFinished(() => Promise.all([server, elsewhere, moved].map((one) => one.close())));
  const headers = { 'X-Api-Key': API_KEY };
  const { client, log } = await front(
    { up: { url: `${server.url}/mcp`, headers }, moved: { url: moved.url, headers } },
    { env: { PLUGDECK_TOKEN: 'clients-own' }, headers: { authorization: 'Bearer clients-own' } },
  );
  await listed(client, 'up_add');
  sessions.clear();
  const sums = await Promise.all([1, 2, 3].map((a) => call(client, 'up_add', { a, b: 2 })));
  expect(sums.map(({ text }) => text)).toEqual(['3', '4', '5']);
  expect((await call(client, 'up_waiting')).text).toContain(
    'may have taken effect, and was not repeated',
  );
  expect((await call(client, 'up_add', { a: 2, b: 2 })).text).toBe('4');
  expect(server.requests.filter(({ body }) => body.includes('"waiting"'))).toHaveLength(1);
  expect(server.requests.every((one) => one.headers['x-api-key'] === API_KEY)).toBe(true);
  expect(JSON.stringify(server.requests)).not.toContain('clients-own');
  expect(elsewhere.requests).toEqual([]);
  await expect.poll(log).toContain('redirects to another address');
});

it('does not start itself for ever when the config names Plugdeck', async () => {
  const self = {
    command: process.execPath,
    args: [CLI, '--config', 'plugdeck.json', '--plugins', 'self'],
  };
  const { stdout } = await run([
    'doctor',
    ...(await withConfig({ mcpServers: { self } })),
    '--plugins',
    'self',
  ]);
  expect(stdout).toContain('starts Plugdeck with this same config');
});
