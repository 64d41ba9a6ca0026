import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { onTestFinished } from 'vitest';
import { CLI, cleanEnv, launchHttp } from '../../scripts/launch.ts';
import { scratchFolder } from './environment.ts';

export { CLI, cleanEnv };

/** The path of a file in tests/fixtures. */
export const fixture = (name) => fileURLToPath(new URL(`../fixtures/${name}`, import.meta.url));

/** Writes a config, from an object or as text, and returns the flags that name it. */
export async function withConfig(config) {
  const path = join(await scratchFolder(), 'plugdeck.json');
  await writeFile(path, config.constructor === Object ? JSON.stringify(config) : config);
  return ['--config', path];
}

/** Runs the built gateway, or another bin, to its end. */
export async function run(args, { input = '', env = {}, bin = CLI, cwd } = {}) {
  const child = spawn(process.execPath, [bin, ...args], { env: cleanEnv(env), cwd });
  onTestFinished(() => void child.kill('SIGKILL'));
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr']) {
    child[name].setEncoding('utf8').on('data', (text) => (output[name] += text));
  }
  child.stdin.on('error', () => {}).end(input);
  const [status] = await once(child, 'close');
  return { status, ...output };
}

/** Serves the built gateway over HTTP until the test ends. */
export async function serveGateway(args = [], options = {}) {
  const gateway = await launchHttp(args, options);
  onTestFinished(() => void gateway.child.kill('SIGKILL'));
  return gateway;
}

/** The SDK's client, until the test ends: over HTTP to a URL, or over stdio to `{ args, env, bin }`. */
export async function connectClient(
  to,
  { era = 'modern', capabilities = {}, extensions, headers, setUp } = {},
) {
  const client = new Client(
    { name: 'test', version: '1.0.0' },
    {
      capabilities,
      extensions,
      versionNegotiation: { mode: era === 'modern' ? { pin: '2026-07-28' } : 'legacy' },
    },
  );
  setUp?.(client);
  onTestFinished(() => client.close());
  await client.connect(
    typeof to === 'string'
      ? new StreamableHTTPClientTransport(new URL(to), { requestInit: { headers } })
      : new StdioClientTransport({
          command: process.execPath,
          args: [to.bin ?? CLI, ...(to.args ?? [])],
          env: cleanEnv(to.env),
          stderr: 'ignore',
        }),
  );
  return client;
}

/** The text blocks of a tool's result. */
export const textOf = (result) => result.content.flatMap((block) => block.text ?? []).join('\n');
