import { Secrets, checkConfig, expandVariables } from '@plugdeck/core/host';
import { expect, it } from 'vitest';
import * as z from 'zod';
import { upstreamShape, withoutIdleServers } from './settings.ts';

const check = (up) =>
  checkConfig(z.object(upstreamShape), { mcpServers: { up } }, { path: 'file' });

it.each([
  {
    command: 'npx',
    args: ['-y', 'x', 8080],
    env: { PORT: 1 },
    cwd: '.',
    type: 'stdio',
    envFile: '.env',
  },
  {
    command: 'x',
    disabled: false,
    autoApprove: [],
    alwaysAllow: [],
    timeout: 60,
    transportType: 'stdio',
  },
  { type: 'streamableHttp', url: 'http://localhost:1/mcp', headers: { A: 'b' } },
  { httpUrl: 'https://example.com', trust: true, includeTools: ['a'], description: 'x' },
  { serverUrl: 'https://example.com/sse', disabledTools: [] },
  { type: 'local', command: 'x', tools: ['*'] },
  { disabled: true },
])('accepts %j', async (entry) => expect((await check(entry)).mcpServers.up).toEqual(entry));

it.each([
  [{}, 'needs "command" or "url"'],
  [{ command: 'x', url: 'http://a' }, 'has both'],
  [{ command: 'x', type: 'sse' }, 'type "sse" needs "url"'],
  [{ url: 'ws://a' }, 'expected an http:// or https:// address'],
  [{ command: 'x', exlude: ['rm'] }, 'Did you mean "exclude"?'],
  [{ command: 'x', include: [], tools: ['a'] }, 'two lists'],
  [{ command: 'x', env: { KEY: '${input:api-key}' } }, 'has ${input:api-key}, which only VS Code'],
])('refuses %j', (entry, words) => expect(check(entry)).rejects.toThrow(words));

it("leaves a variable of a server's own env in its arguments, unless the gateway has it", () => {
  const expand = (arg, variables = {}) => {
    const up = { command: 'x', args: [arg], env: { AUTH: 'Bearer 1' } };
    const data = withoutIdleServers({ mcpServers: { up } });
    return expandVariables(data, variables, new Secrets()).mcpServers.up.args[0];
  };
  expect(expand('Authorization:${AUTH}')).toBe('Authorization:${AUTH}');
  expect(expand('Authorization:${AUTH}', { AUTH: 'ours' })).toBe('Authorization:ours');
  expect(expand('$${AUTH}', { AUTH: 'ours' })).toBe('${AUTH}');
  expect(() => expand('${OTHER}')).toThrow('needs the variable OTHER');
});
