import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { mkdir, mkdtemp, rm, symlink, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { limitsSchema } from '@plugdeck/core/host';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { inRepository } from '../scripts/launch.ts';
import { findProgram } from './support/environment.ts';
import { connectClient, run, serveGateway, textOf } from './support/gateway.ts';

const exec = promisify(execFile);
const read = (path) => readFileSync(inRepository(path), 'utf8');

/** The code blocks of a page that have a file name, by that name. */
const examplesIn = (path) =>
  new Map(
    [...read(path).matchAll(/^```\w+ title="(.+)"\n([^]*?)^```$/gm)].map(([, name, code]) => [
      name,
      code,
    ]),
  );

describe('the examples for plugin authors', () => {
  let folder;
  beforeAll(async () => {
    folder = await mkdtemp(join(tmpdir(), 'plugdeck-'));
    const files = [
      ...examplesIn('docs/writing-a-plugin.md'),
      ...examplesIn('docs/configuration.md'),
      ['package.json', '{"type": "module"}'],
      [
        'tsconfig.json',
        JSON.stringify({ extends: inRepository('tsconfig.base.json'), include: ['*.ts'] }),
      ],
    ];
    for (const [name, code] of files) await writeFile(join(folder, name), code);
    await mkdir(join(folder, 'prompts'));
    await symlink(inRepository('node_modules'), join(folder, 'node_modules'), 'junction');
    await exec(process.execPath, [
      inRepository('node_modules/typescript/bin/tsc'),
      '-p',
      folder,
    ]).catch((error) => {
      throw new Error(error.stdout);
    });
  });
  afterAll(() => rm(folder, { recursive: true }));

  it('are all compiled', () => {
    expect(read('docs/writing-a-plugin.md')).not.toMatch(/^```ts$/m);
  });

  it('pass their own tests', async () => {
    const { stdout } = await run([], { bin: join(folder, 'plugins.test.js') });
    expect(stdout).toMatch(/pass 3\n. fail 0/);
  });

  it.each([
    ['cli.js', 'Hello, Ada!'],
    ['server.js', 'Hi, Ada!'],
  ])('serve through %s', async (file, greeting) => {
    const client = await connectClient({ bin: join(folder, file) });
    expect(textOf(await client.callTool({ name: 'greet', arguments: { name: 'Ada' } }))).toBe(
      greeting,
    );
  });

  it("load by the configuration page's file", async () => {
    const args = ['call', 'my_greet', 'name=Ada', '--config', join(folder, 'plugdeck.json')];
    expect((await run(args, { env: { GREETING: 'Hej' } })).stdout).toBe('Hej, Ada!\n');
  });
});

it.skipIf(process.platform === 'win32' || !findProgram('curl'))(
  "the README's walk-through works",
  async () => {
    const { origin } = new URL((await serveGateway()).url);
    const script = examplesIn('README.md')
      .get('walk-through.sh')
      .replace('http://127.0.0.1:3001', origin);
    const { stdout } = await exec('bash', ['-c', script]);
    expect(stdout).toMatch(
      /^\{"status":"ok"\}.*"name":"echo".*"text":"Hello".*200 OK[^]*text\/event-stream[^]*HTTP\/1.1 200 OK/,
    );
  },
);

it('the limits page gives every limit with its default', () => {
  const rows = [...read('docs/limits.md').matchAll(/^\| `(\w+)` +\| (\d+) /gm)];
  expect(Object.fromEntries(rows.map(([, key, value]) => [key, Number(value)]))).toEqual(
    limitsSchema.parse({}),
  );
});
