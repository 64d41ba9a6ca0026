import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { NameTable } from './name-table.ts';
import { namesFor, uriPrefix } from './names.ts';

const anyName = fc.oneof(
  fc.string({ minLength: 1, maxLength: 90, unit: 'binary' }),
  fc.stringMatching(/^[ab._ ]{1,3}$/),
);

it('gives any tools of any servers legal names that differ', async () => {
  const servers = fc.uniqueArray(fc.tuple(anyName, anyName), {
    selector: (pair) => JSON.stringify(pair),
    maxLength: 30,
  });
  await fc.assert(
    fc.property(servers, fc.constantFrom(undefined, '', 'p'), (tools, prefix) => {
      const table = new NameTable();
      const names = tools.map(([server, own]) => table.name('tool', namesFor(server, prefix, own)));
      for (const name of names) expect(name).toMatch(/^[\w-]{1,60}$/);
      expect(new Set(names).size).toBe(tools.length);
    }),
    { seed: 1 },
  );
});

it.each([
  ['files', 'read_file', 'files_read_file'],
  ['my server', 'fs.read/all', 'my_server_fs_read_all'],
  ['files', 'x'.repeat(54), `files_${'x'.repeat(54)}`],
  ['files', 'x'.repeat(55), expect.stringMatching(/^files_x{45}_[\da-f]{8}$/)],
  ['files', '读取', expect.stringMatching(/^files_+[\da-f]{8}$/)],
])('names %s: %s', (server, own, name) =>
  expect(namesFor(server, undefined, own)[0]).toEqual(name),
);

it('keeps a moved URI a URI', async () => {
  await fc.assert(
    fc.property(anyName, (server) => {
      const uri = `${uriPrefix(server)}file:///a`;
      expect(new URL(uri).href).toBe(uri);
    }),
    { seed: 1 },
  );
});

it.each([
  [['template', 'file:///{path}'], ['template', 'file:///{+name}'], false],
  [['template', 'file:///{+path}'], ['uri', 'file:///a/b'], false],
  [['uri', 'db://users'], ['template', 'db://{table}'], false],
  [['template', 'db://a/{id}'], ['template', 'db://b/{id}'], true],
])('after %j, lets another server have %j: %s', ([kind, first], [nextKind, second], free) => {
  const table = new NameTable();
  table[kind]('one', first);
  expect(table[nextKind]('two', second)).toBe(free);
});
