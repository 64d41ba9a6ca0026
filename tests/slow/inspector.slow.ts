import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { expect, it } from 'vitest';
import { scratchFolder } from '../support/environment.ts';
import { CLI, cleanEnv, serveGateway } from '../support/gateway.ts';

it.each(['stdio', 'HTTP'])(
  "the Inspector's CLI lists and calls tools over %s",
  async (transport) => {
    const ownConfig = `PLUGDECK_CONFIG=${cleanEnv().PLUGDECK_CONFIG}`;
    const server =
      transport === 'HTTP'
        ? [(await serveGateway()).url]
        : [process.execPath, CLI, '-e', ownConfig];
    const cwd = await scratchFolder();
    const inspect = async (...args) => {
      const command = [
        '--yes',
        '@modelcontextprotocol/inspector@2.19.0',
        '--cli',
        ...server,
        ...args,
      ];
      return (await promisify(execFile)('npx', [...command, '--format', 'json'], { cwd })).stdout;
    };
    expect(await inspect('--method', 'tools/list', '--strict')).toContain('"calculate"');
    const args = ['--tool-name', 'calculate', '--tool-args-json', '{"expression":"2^70"}'];
    expect(await inspect('--method', 'tools/call', ...args)).toContain('1180591620717411303424');
  },
);
