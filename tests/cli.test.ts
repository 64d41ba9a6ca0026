import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { expect, it } from 'vitest';
import { scratchFolder } from './support/environment.ts';
import { fixture, run, withConfig } from './support/gateway.ts';

const plugin = (name, tool) =>
  `export default { name: '${name}', register(deck) { deck.addTool({ name: '${tool}', execute: () => 'from ${name}' }); } };`;
const toolsOf = ({ stdout }) => JSON.parse(stdout).tools.map(({ name }) => name);

it('lists, calls, reads and fills in, readably', async () => {
  const [list, call, read, prompt] = await Promise.all([
    run(['list']),
    run(['call', 'calculate', 'operation=add', 'a=0.1', 'b=0.2']),
    run(['read', 'help://usage']),
    run(['prompt', 'code_review', 'code=a == b', 'language=js']),
  ]);
  expect(list.stdout).toMatch(/^Tools\n[^]*echo\(message\)[^]*\nResources\n[^]*\nPrompts\n/);
  expect(call).toMatchObject({ status: 0, stderr: '', stdout: expect.stringMatching(/\b0\.3\b/) });
  expect(read.stdout).toContain('convert_time');
  expect(prompt.stdout).toContain('a == b');
});

it('prints only JSON with --json, whatever a plugin prints', async () => {
  const { stdout } = await run([
    'call',
    'same',
    'a=1',
    '--json',
    '--plugins',
    fixture('probe-plugin.js'),
  ]);
  expect(JSON.parse(stdout).structuredContent).toEqual({ a: '1' });
});

it.each([
  [['call', 'calculate', 'expression=1/0'], /zero/i],
  [['call', 'ecoh'], 'Did you mean "echo"?'],
  [['call', 'echo', 'hello'], '"hello" is not name=value'],
  [['read', 'no://such'], 'not found'],
  [['lsit'], 'Unknown command "lsit". Did you mean "list"?'],
  [['--plugins', 'db', 'list'], 'Put "list" before its flags'],
  [['--port', '3002'], '--port needs --http'],
  [['list', '--plugins', 'calculater'], 'Did you mean "calculator"?'],
  [['list', '--config', 'absent.json'], 'No config at'],
])('fails on %j', async (args, message) => {
  expect(await run(args)).toMatchObject({
    status: 1,
    stdout: '',
    stderr: expect.stringMatching(
      message instanceof RegExp ? message : message.replace(/[?]/g, '\\?'),
    ),
  });
});

it.each([
  [{ plugin: {} }, '"plugin": unknown name. Did you mean "plugins"?'],
  [{ limits: { calSeconds: 1 } }, '"limits.calSeconds": unknown name. Did you mean "callSeconds"?'],
  [
    { plugins: { prompts: { folder: [] } } },
    '"plugins.prompts.folder": unknown name. Did you mean "folders"?',
  ],
  [
    { plugins: { prompts: { folders: ['${NOTES}'] } } },
    '"plugins.prompts.folders.0" needs the variable NOTES',
  ],
  [{ plugins: { serach: false } }, 'false turns nothing off. Did you mean "search"?'],
  [{ plugins: { '@plugdeck/tool-db': false } }, 'false turns nothing off. Write "db".'],
  [{ plugins: { './guard.js': {} } }, 'Plugin "./guard.js" did not load. There is no'],
  [Buffer.from('\uFEFF{}', 'utf16le'), 'save it as UTF-8'],
])('does not start with %j', async (config, message) => {
  expect(await run(await withConfig(config))).toMatchObject({
    status: 1,
    stderr: expect.stringContaining(message),
  });
});

it("loads plugins by path, folder and package from the config's folder, as people save it", async () => {
  const flags = await withConfig(
    '\uFEFF// 设置\r\n{"plugins": {"system": false, "./a.mjs": {"prefix": "my"}, "./b": {}, "@acme/c": true, "@acme/gone": false,},}\r\n',
  );
  const folder = dirname(flags[1]);
  await writeFile(join(folder, 'a.mjs'), plugin('a', 'one'));
  for (const [path, name, tool] of [
    ['b', 'b', 'two'],
    ['node_modules/@acme/c', '@acme/c', 'three'],
  ]) {
    await mkdir(join(folder, path), { recursive: true });
    await writeFile(
      join(folder, path, 'package.json'),
      JSON.stringify({ name, exports: { import: './main.mjs' } }),
    );
    await writeFile(join(folder, path, 'main.mjs'), plugin(name, tool));
  }
  const tools = toolsOf(await run(['list', '--json', ...flags]));
  expect(tools).toEqual(expect.arrayContaining(['calculate', 'my_one', 'two', 'three']));
  expect(tools).not.toContain('echo');
});

it.each([
  ['const settings = null;\nsettings.url;', /'url'.*broken\.mjs:2:/],
  ["export default { name: 'x', register() { throw { code: 1 } } }", /not an Error: \{ code \}/],
  ["export default { name: 'x', register: () => new Promise(() => {}) }", /nothing can settle/],
])('says why a plugin did not load: %s', async (source, reason) => {
  const path = join(await scratchFolder(), 'broken.mjs');
  await writeFile(path, source);
  const { status, stderr } = await run(['list', '--plugins', path]);
  expect({ status, stderr }).toEqual({ status: 1, stderr: expect.stringMatching(reason) });
});

it('names both owners of a duplicate name', async () => {
  const flags = await withConfig({ plugins: { './mine.mjs': {} } });
  await writeFile(join(dirname(flags[1]), 'mine.mjs'), plugin('mine', 'echo'));
  expect((await run(flags)).stderr).toContain(
    'The tool "echo" is in both "system" and "./mine.mjs"',
  );
});

it.runIf(process.platform === 'linux')(
  "reads the user's config, and never the working directory's",
  async () => {
    const [home, cwd] = [await scratchFolder(), await scratchFolder()];
    await mkdir(join(home, 'plugdeck'));
    await writeFile(join(home, 'plugdeck/plugdeck.json'), '{"plugins": {"calculator": false}}');
    await writeFile(join(cwd, 'plugdeck.json'), '{"plugins": {"system": false}}');
    const tools = toolsOf(
      await run(['list', '--json'], { cwd, env: { PLUGDECK_CONFIG: '', XDG_CONFIG_HOME: home } }),
    );
    expect([tools.includes('calculate'), tools.includes('echo')]).toEqual([false, true]);
  },
);

it('serves the rest when a default built-in fails, unless the user asked for it', async () => {
  const env = { SEARCH_PROVIDER: 'nonesuch' };
  const byDefault = await run(['list', '--json'], { env });
  expect(toolsOf(byDefault)).toContain('echo');
  expect(byDefault.stderr).toMatch(/search.*did not load/);
  expect((await run(['list', '--plugins', 'search,system'], { env })).status).toBe(1);
});
