import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { expect, it, onTestFinished } from 'vitest';
import { inRepository } from '../../scripts/launch.ts';
import { CLI, cleanEnv, fixture } from '../support/gateway.ts';
import { asLines, initialize, toolCall } from '../support/wire.ts';

function start(args) {
  const child = spawn(process.execPath, args, { env: cleanEnv(), cwd: inRepository('') });
  onTestFinished(() => void child.kill('SIGKILL'));
  return child;
}

it.each([
  ['ends a program that has timers of its own', '', 0],
  [
    'leaves the exit to a program that listens for it',
    "process.once('SIGTERM', () => setTimeout(process.exit, 3000, 7));",
    7,
  ],
])('SIGTERM %s', async (_, own, status) => {
  const program = `import { createServer } from '@plugdeck/core';
    ${own}
    setInterval(() => {}, 1000);
    await createServer({ name: 'test', version: '1' }).start({ http: true, port: 0 });
    console.log('serving');`;
  const child = start(['--input-type=module', '--eval', program]);
  await once(child.stdout, 'data');
  child.kill('SIGTERM');
  expect(await once(child, 'exit')).toEqual([status, null]);
});

it('SIGTERM ends a server whose client has stopped reading', async () => {
  const child = start([CLI, '--plugins', fixture('probe-plugin.js')]);
  const large = { jsonrpc: '2.0', id: 'x'.repeat(2 ** 21), method: 'ping' };
  child.stdin.write(asLines(initialize(), toolCall(5, 'wait', { ms: 500 }), large));
  let log = '';
  child.stderr.on('data', (chunk) => (log += chunk));
  await expect.poll(() => log).toContain('"name":"wait"');
  child.kill('SIGTERM');
  expect(await once(child, 'exit')).toEqual([0, null]);
});
