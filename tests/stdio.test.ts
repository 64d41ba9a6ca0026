import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, it, onTestFinished } from 'vitest';
import { scratchFolder } from './support/environment.ts';
import {
  CLI,
  cleanEnv,
  connectClient,
  fixture,
  run,
  textOf,
  withConfig,
} from './support/gateway.ts';
import { asLines, initialize, messagesIn, request, toolCall } from './support/wire.ts';

const PROBE = ['--plugins', fixture('probe-plugin.js')];

async function pipe(input, args = PROBE, env = {}) {
  const { stdout, ...rest } = await run(args, { input, env });
  return { answers: messagesIn(stdout), ...rest };
}

function start() {
  const child = spawn(process.execPath, [CLI, ...PROBE], { env: cleanEnv() });
  onTestFinished(() => void child.kill('SIGKILL'));
  return child;
}

it('answers one piped initialize, with every built-in', async () => {
  const { answers, status } = await pipe(JSON.stringify(initialize('2024-11-05')), []);
  expect(answers).toMatchObject([
    { id: 0, result: { protocolVersion: '2024-11-05', serverInfo: { name: 'plugdeck' } } },
  ]);
  expect(status).toBe(0);
});

it('answers all that was piped in, keeps noise off stdout, and exits', async () => {
  const calls = Array.from({ length: 1500 }, (_, n) => toolCall(n + 1, 'wait', { ms: 20 }));
  const { answers, stderr, status } = await pipe(asLines(initialize(), ...calls));
  expect(answers.filter(({ result }) => result.content?.[0].text === 'waited')).toHaveLength(1500);
  expect(stderr.match(/^noise/gm)).toHaveLength(3);
  expect(stderr).toContain('"closed"');
  expect(status).toBe(0);
});

it('answers each bad line, and carries on', async () => {
  const huge = 'x'.repeat(12_000_000);
  const { answers } = await pipe(
    asLines(
      `\uFEFF${JSON.stringify(initialize())}\r`,
      '',
      '{"jsonrpc": "2.0", "password": hunter2',
      '{"id": 1, "method": "ping"}',
      toolCall(2, 'same', { huge }),
      {
        method: 'tools/call',
        params: { name: 'same', arguments: { id: 9, huge } },
        jsonrpc: '2.0',
        id: 3,
      },
      `{"jsonrpc":"2.0","id":4,"method":"ping","params":{"a":${'['.repeat(9999)}${']'.repeat(9999)}}}`,
      '[]',
      [request(5, 'ping'), request(6, 'ping')],
    ),
  );
  const errors = answers.filter((one) => one.error).map(({ id, error }) => [id, error.message]);
  expect(errors).toEqual([
    [undefined, expect.stringMatching(/^Parse error(?!.*hunter2)/)],
    [1, expect.stringContaining('Invalid request')],
    [2, expect.stringContaining('limits.messageBytes')],
    [3, expect.stringContaining('limits.messageBytes')],
    [4, expect.stringContaining('limits.nesting')],
    [undefined, expect.stringContaining('a batch holds')],
  ]);
  expect(answers.filter((one) => !one.error)).toMatchObject([{ id: 0 }, [{ id: 5 }, { id: 6 }]]);
});

it('does not wait for a cancelled call, or for an answer that can no longer come', async () => {
  const cancel = { jsonrpc: '2.0', method: 'notifications/cancelled', params: { requestId: 1 } };
  const { answers } = await pipe(
    asLines(
      initialize('2025-11-25', { elicitation: {} }),
      toolCall(1, 'wait', { ms: 50_000 }),
      cancel,
      toolCall(2, 'ask'),
    ),
  );
  expect(answers.filter((one) => one.result)).toMatchObject([
    { id: 0 },
    { id: 2, result: { isError: true } },
  ]);
});

it('finishes a running call after SIGTERM', async () => {
  const child = start();
  child.stdin.write(asLines(initialize(), toolCall(1, 'wait', { ms: 500 })));
  child.stderr.on('data', (chunk) => String(chunk).includes('waiting') && child.kill('SIGTERM'));
  const [stdout, [status]] = await Promise.all([text(child.stdout), once(child, 'exit')]);
  expect([textOf(messagesIn(stdout)[1].result), status]).toEqual(['waited', 0]);
});

it('logs requests and answers with MCP_DEBUG, without secrets', async () => {
  const config = await withConfig({ plugins: { [PROBE[1]]: { apiKey: 'configured-key' } } });
  const args = { password: 'hunter2', note: 'uses configured-key', city: 'Oslo' };
  const { stderr } = await pipe(
    asLines(initialize(), toolCall(1, 'same', args)),
    [...PROBE, ...config],
    { MCP_DEBUG: 'true' },
  );
  expect(stderr).toMatch(/"received".*Oslo[^]*"sent".*Oslo/);
  expect(stderr).not.toMatch(/hunter2|configured-key/);
});

it('replaces a worker that hangs or runs out of memory, and gives it no secrets', async () => {
  const client = await connectClient({ args: PROBE, env: { SOME_TOKEN: 'abcdef' } });
  const work = (args) => client.callTool({ name: 'work', arguments: args });
  const first = (await work({})).structuredContent;
  expect(first.env).not.toContain('SOME_TOKEN');
  expect(textOf(await work({ job: 'refuse' }))).toBe('Refused.');
  expect((await work({})).structuredContent.pid).toBe(first.pid);
  expect(textOf(await work({ job: 'spin', timeoutMs: 100 }))).toContain('time limit');
  expect(textOf(await work({ job: 'hoard' }))).toContain('needed over 64 MB');
  expect((await work({})).structuredContent.pid).not.toBe(first.pid);
});

it.runIf(process.platform === 'linux')('ends a busy worker after kill -9', async () => {
  const pidFile = join(await scratchFolder(), 'pid');
  const child = start();
  child.stdin.write(asLines(initialize(), toolCall(1, 'work', { job: 'spin', pidFile })));
  await expect.poll(() => readFileSync(pidFile, 'utf8')).toMatch(/\d/);
  const state = () => {
    try {
      return readFileSync(`/proc/${readFileSync(pidFile, 'utf8')}/stat`, 'utf8').split(') ')[1][0];
    } catch {
      return 'gone';
    }
  };
  expect(state()).toMatch(/[RS]/);
  child.kill('SIGKILL');
  await expect.poll(state).toMatch(/gone|Z/);
});
