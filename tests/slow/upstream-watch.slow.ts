import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { scratchFolder } from '../support/environment.ts';
import { connectClient, serveGateway } from '../support/gateway.ts';
import { alive, call, listed, plain, toolNames } from '../support/upstreams.ts';

const PLUGIN = `import word from './word.mjs';
import count from './count.cjs';
const born = Math.random();
export default { name: 'mine', register(deck) {
  if (word === 'throw') throw new Error('It would not register.');
  deck.addTool({ name: 'say', execute: () => word + count });
  deck.addTool({ name: 'born', execute: () => born });
  if (word === 'greedy') deck.addTool({ name: 'kept_pid', execute: () => 'mine' });
} };`;

it('applies changes to the config and to local plugins, and keeps the last good ones', async () => {
  const folder = await scratchFolder();
  const write = (name, text) => writeFile(join(folder, name), text);
  const configure = (mcpServers, more) =>
    write('plugdeck.json', JSON.stringify({ plugins: { './mine.mjs': {} }, mcpServers, ...more }));
  await write('mine.mjs', PLUGIN);
  await write('word.mjs', 'export default "one"');
  await write('count.cjs', 'module.exports = 1');
  await configure({ kept: plain(), changed: plain({ WHO: 'old' }), removed: plain() });
  const gateway = await serveGateway(['--watch', '--config', join(folder, 'plugdeck.json')]);
  const log = () => gateway.log();
  const client = await connectClient(gateway.url, { era: 'legacy' });
  const said = async (name) => (await call(client, name)).text;
  await listed(client, 'kept_pid', 'changed_pid', 'removed_pid');
  const [born, kept, changed, removed] = await Promise.all(
    ['born', 'kept_pid', 'changed_pid', 'removed_pid'].map(said),
  );
  const running = said('changed_hold');
  await expect.poll(() => said('changed_held')).toBe('1');

  const servers = { kept: plain(), changed: plain({ WHO: 'new' }), added: plain() };
  await configure(servers, { limits: { pageSize: 5 } });
  await listed(client, 'added_pid');
  expect(await Promise.all(['born', 'kept_pid', 'changed_echo'].map(said))).toEqual([
    born,
    kept,
    'new',
  ]);
  expect(await toolNames(client)).not.toContain('removed_pid');
  await expect.poll(() => [alive(changed), alive(removed)]).toEqual([true, false]);
  process.kill(Number(changed));
  expect(await running).toContain('was not repeated');
  await expect.poll(log).toContain('Restart Plugdeck to apply the change to \\"limits\\"');

  await write('word.mjs', 'export default "two"');
  await expect.poll(() => said('say')).toBe('two1');
  await write('count.cjs', 'module.exports = 22');
  await expect.poll(() => said('say')).toBe('two22');

  for (const [name, text, complaint] of [
    ['word.mjs', 'export default (', 'did not load'],
    ['word.mjs', 'export default "throw"', 'It would not register'],
    ['plugdeck.json', '{ "mcpServers": ', 'not valid JSON'],
  ]) {
    await write(name, text);
    await expect.poll(log).toContain(complaint);
    expect(await Promise.all(['say', 'kept_pid'].map(said))).toEqual(['two22', kept]);
  }

  await write('word.mjs', 'export default "greedy"');
  await configure(servers, { toolSearch: true });
  await listed(client, 'search_tools');
  await expect.poll(() => said('kept_pid')).toBe('mine');
  expect((await call(client, 'search_tools', { query: 'kept pid' })).text).toMatch(
    /kept_pid_[\da-f]{8}/,
  );
});
