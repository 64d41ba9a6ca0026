import { readFileSync, readdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Ajv } from 'ajv';
import addFormats from 'ajv-formats';
import { parseJsonc } from '@plugdeck/core/host';
import { describe, expect, test } from 'vitest';
import { inRepository } from '../scripts/launch.ts';
import { manifestIn, publicPackages } from '../scripts/release/workspaces.ts';
import { findFixture, scratchFolder } from './support/environment.ts';
import { connectClient, textOf } from './support/gateway.ts';

const read = (path) => readFileSync(inRepository(path), 'utf8');
const compile = (schema) => addFormats(new Ajv({ strict: false })).compile(JSON.parse(schema));
const sourceOf = (folder) =>
  readdirSync(inRepository(`${folder}/src`), { recursive: true, encoding: 'utf8' })
    .filter((name) => name.endsWith('.ts') && !name.endsWith('.test.ts'))
    .map((name) => read(`${folder}/src/${name}`))
    .join('\n');

const servers = publicPackages()
  .filter(({ manifest }) => manifest.bin)
  .map(({ folder }) => folder);
const registrySchema = findFixture('schemas/registry-server.json');

describe.each([...servers, 'examples/starter'])('%s/server.json', (folder) => {
  const server = JSON.parse(read(`${folder}/server.json`));
  const [{ identifier, version, environmentVariables = [] }] = server.packages;

  test.skipIf(!registrySchema)("is valid by the registry's schema", () => {
    const validate = compile(readFileSync(registrySchema, 'utf8'));
    validate(server);
    expect(validate.errors).toBeNull();
  });

  test('agrees with its package, and marks its secrets', () => {
    expect(manifestIn(folder)).toMatchObject({ mcpName: server.name, name: identifier, version });
    expect(server.version).toBe(version);
    const secrets = environmentVariables.filter(({ name }) =>
      /KEY|PASSWORD|TOKEN|SECRET|DATABASE_URL/.test(name),
    );
    expect(secrets.filter(({ isSecret }) => !isSecret)).toEqual([]);
  });
});

test.each(servers.filter((folder) => folder.startsWith('packages/')))(
  '%s declares each variable that it reads',
  (folder) => {
    const declared = read(`${folder}/server.json`);
    const used = sourceOf(folder).match(/(?<=\benv\.)[A-Z][A-Z_]+/g) ?? [];
    expect(used.filter((name) => !declared.includes(`"${name}"`))).toEqual([]);
  },
);

test("an install from git gets the gateway's native packages", () => {
  const { dependencies, optionalDependencies } = manifestIn('apps/gateway');
  const root = manifestIn('.');
  expect([root.dependencies, root.optionalDependencies]).toEqual([
    dependencies,
    optionalDependencies,
  ]);
});

test("the gateway's notices cover its own bundle, workers, assets, fonts and the console", () => {
  const notices = read('apps/gateway/dist/THIRD-PARTY-NOTICES.txt');
  const held = [
    '\nzod 4',
    '\npdfjs-dist ',
    'as bundled in the MCP SDK',
    'noto-sans-sc',
    'fontsource-variable/inter',
    '## react-dom',
  ];
  expect(held.filter((name) => !notices.includes(name))).toEqual([]);
  expect(read('packages/tool-calculator/dist/THIRD-PARTY-NOTICES.txt')).not.toMatch(
    /pdfjs|decimal\.js/,
  );
});

describe("the config's JSON Schema", () => {
  const validate = compile(read('apps/gateway/dist/config.schema.json'));

  test.each(['docs/configuration.md', 'apps/gateway/README.md', 'README.zh-CN.md'])(
    'accepts the config in %s',
    (page) => {
      validate(parseJsonc(/^```jsonc.*\n([^]*?)^```$/m.exec(read(page))[1], page));
      expect(validate.errors).toBeNull();
    },
  );

  test.each([
    [
      { http: { port: '${PORT}' }, plugins: { db: { prefix: 'x' }, weather: { unit: '${UNIT}' } } },
      true,
    ],
    [{ plugns: {} }, false],
    [{ http: { port: 'high' } }, false],
    [{ plugins: { weather: { unit: 'kelvin' } } }, false],
    [{ plugins: { db: { sources: { shop: { url: 'x', wirte: true } } } } }, false],
  ])('judges %j as %s', (config, valid) => expect(validate(config)).toBe(valid));
});

test("every error that heads a troubleshooting section is in the product's source", () => {
  const source = [
    ...publicPackages().map(({ folder }) => folder),
    'packages/clients',
    'packages/upstream',
  ]
    .map((folder) => sourceOf(folder))
    .join('\n');
  const headings = read('docs/troubleshooting.md').match(/(?<=^### ).*/gm);
  const absent = headings.filter((heading) => {
    const parts = heading
      .slice(1, -1)
      .split('…')
      .map((part) => part.replace(/[^\w ]/g, '\\$&'));
    return !new RegExp(parts.join('\\$\\{[^}]+\\}')).test(source);
  });
  expect([headings.length > 20, absent]).toEqual([true, []]);
});

test("the server in core's README runs", async () => {
  const folder = await scratchFolder();
  const bin = join(folder, 'server.mjs');
  writeFileSync(bin, /^```js .*\n([^]*?)^```$/m.exec(read('packages/core/README.md'))[1]);
  symlinkSync(inRepository('node_modules'), join(folder, 'node_modules'), 'junction');
  const client = await connectClient({ bin });
  expect(textOf(await client.callTool({ name: 'greet', arguments: { name: 'Ada' } }))).toBe(
    'Hello, Ada!',
  );
});
