import { chmodSync, lstatSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { scratchFolder } from '../../../../tests/support/environment.ts';
import { Document } from './document.ts';
import { parseToml } from './toml-edit.ts';

const ENTRY = { command: 'C:\\nöde "x"', args: ['插件', '\x7f\n'] };

async function fileWith(text) {
  const path = join(await scratchFolder(), 'config');
  writeFileSync(path, text);
  return path;
}

function edit(path, format, entry) {
  const file = new Document(path, format);
  file.set('servers', { plugdeck: entry });
  file.save();
  return readFileSync(path, 'utf8');
}

const FORMS = {
  'as typed': (text) => text,
  CRLF: (text) => text.replaceAll('\n', '\r\n'),
  BOM: (text) => `\uFEFF${text}`,
  tabs: (text) => text.replaceAll('  ', '\t'),
};

const SAMPLES = [
  [
    'json',
    '{\n  "servers": {\n    "a": { "command": "说明" }\n  },\n  "big": 12345678901234567890\n}\n',
  ],
  ['json', '// top\n{\n  "servers": { // why\n    "a": {} // mine\n    // "b": {}\n  }\n}'],
  ['json', '{\n  "servers": {\n    "a": {} /* x */, // y\n  },\n}\n'],
  ['toml', '# top\nmodel = "说明" # why\n\n[servers.a]\nat = 1979-05-27T07:32:00Z\n# last\n'],
  ['toml', 'text = """\n[servers.plugdeck]\n"""\n[[list]]\nn = nan\n'],
];

describe.each(Object.entries(FORMS))('a file saved %s', (name, form) => {
  test.each(SAMPLES)(
    'gets its every byte back after an add and a remove: %s %#',
    async (format, text) => {
      const path = await fileWith(form(text));
      const added = edit(path, format, ENTRY);
      expect(new Document(path, format).data.servers.plugdeck).toEqual(ENTRY);
      expect(/(?<!\r)\n/.test(added)).toBe(name !== 'CRLF');
      expect(edit(path, format, ENTRY)).toBe(added);
      expect(edit(path, format, undefined)).toBe(form(text));
    },
  );
});

test.each([
  ['json', ''],
  ['json', ' \n'],
  ['json', '// nothing yet'],
  ['json', '{}'],
  ['json', '{"servers":null}'],
  ['json', '{"servers":{"plugdeck":"broken"}}'],
  ['toml', ''],
  ['toml', 'a = 1'],
  ['toml', '[servers]'],
  ['toml', 'servers = { a = { command = "x" } }'],
  ['toml', 'servers.plugdeck.command = "old"\nservers.plugdeck.cwd = "/"'],
  ['toml', '[servers]\nplugdeck = { url = "old" }\nb = {}'],
  ['toml', '[servers."plugdeck".env]\nA = "1"\n[ servers.plugdeck ] # mine\nurl = "old"'],
  ['toml', '[servers.plugdeck.env]\nA = "1"'],
])('sets and removes the entry in %s %j', async (format, text) => {
  const path = await fileWith(text);
  edit(path, format, ENTRY);
  expect(new Document(path, format).data.servers.plugdeck).toEqual(ENTRY);
  edit(path, format, undefined);
  expect(new Document(path, format).data.servers?.plugdeck).toBeUndefined();
});

test('keeps the comments inside an entry that changes', async () => {
  const toml = await fileWith('[servers.plugdeck]\ncommand = "old" # why\n[other]\n');
  expect(edit(toml, 'toml', { command: 'new', args: [] })).toBe(
    '[servers.plugdeck]\ncommand = "new" # why\nargs = []\n[other]\n',
  );
  const json = await fileWith('{"servers":{"plugdeck":{/* why */"command":"old"}}}');
  expect(edit(json, 'json', { command: 'new' })).toContain('{/* why */"command":"new"}');
});

test('no comment is lost, wherever it stands', async () => {
  const path = await fileWith('');
  const tokens = '{ "servers" : { "a" : { } , "plugdeck" : "old" , "b" : [ 1 ] } }'.split(' ');
  const gaps = fc.array(fc.constantFrom('', ' ', '\n', '\r\n', '/*,}*/', '//,}\n'), {
    minLength: tokens.length,
    maxLength: tokens.length,
  });
  const comments = (text) => text.split(',}').length;
  await fc.assert(
    fc.property(gaps, fc.constantFrom('a', 'b', 'c'), fc.jsonValue(), (between, name, value) => {
      const text = tokens
        .map((token, index) =>
          index >= 4 && /^"[ab]"$|^[:{[1]$/.test(token) ? token : token + between[index],
        )
        .join('');
      writeFileSync(path, text);
      const file = new Document(path, 'json');
      file.set('servers', { [name]: undefined });
      file.set('servers', { [name]: { value: JSON.stringify(value).replaceAll(',}', '') } });
      expect(comments(file.text)).toBe(comments(text));
      expect(file.data.servers.plugdeck).toBe('old');
    }),
    { seed: 8, numRuns: 150 },
  );
});

test('any text survives as a TOML key and value', async () => {
  const path = await fileWith('');
  const text = fc.string({ unit: 'binary' }).filter((one) => one !== '__proto__');
  await fc.assert(
    fc.property(text, text, (key, value) => {
      const file = new Document(path, 'toml');
      file.set('servers', { plugdeck: { env: { [key]: value } } });
      expect(parseToml(file.text, path).servers.plugdeck.env[key]).toBe(value);
    }),
    { seed: 8, numRuns: 100 },
  );
});

test.each([
  ['json', '{ "servers": ', /line 1, column 14: not valid JSON/],
  ['json', '{ "servers": [] }', /"servers" must hold servers by name/],
  ['json', Buffer.from('\uFEFF{}', 'utf16le'), /not UTF-8/],
  ['toml', 'a = 1\nb = ', /line 2, column \d+: not valid TOML/],
])('leaves a file that it cannot use untouched: %s %#', async (format, text, message) => {
  const path = await fileWith(text);
  expect(() => edit(path, format, ENTRY)).toThrow(message);
  expect(readFileSync(path)).toEqual(Buffer.from(text));
});

test('does not write over a change made meanwhile', async () => {
  const path = await fileWith('{}');
  const file = new Document(path, 'json');
  file.set('servers', { plugdeck: ENTRY });
  writeFileSync(path, '{"theirs":1}');
  expect(() => file.save()).toThrow('Another program has just changed it');
  expect(readFileSync(path, 'utf8')).toBe('{"theirs":1}');
});

test.skipIf(process.platform === 'win32')('keeps a link and its permissions', async () => {
  const real = await fileWith('{}');
  const link = `${real}.link`;
  chmodSync(real, 0o664);
  symlinkSync(real, link);
  expect(edit(link, 'json', ENTRY)).toBe(readFileSync(real, 'utf8'));
  expect(lstatSync(link).isSymbolicLink()).toBe(true);
  expect(statSync(real).mode & 0o777).toBe(0o664);
  expect(readFileSync(`${link}.plugdeck.bak`, 'utf8')).toBe('{}');
  expect(statSync(`${link}.plugdeck.bak`).mode & 0o777).toBe(0o600);
});
