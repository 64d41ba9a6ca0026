import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { Secrets } from '../kernel/secrets.ts';
import { StartupError } from '../kernel/startup-error.ts';
import { parseJsonc } from './config-file.ts';
import { escapeVariables, expandVariables } from './variables.ts';

const settings = { seed: 1, numRuns: 300 };

it('reads what JSON.parse reads, with comments and CRLF too', async () => {
  const property = fc.property(
    fc.dictionary(fc.string(), fc.jsonValue({ maxDepth: 4 })),
    (data) => {
      const json = JSON.stringify(data, null, 1);
      const saved = `/* settings */${json.replaceAll('\n', ' // note\r\n\r\n')}`;
      expect(JSON.stringify(parseJsonc(saved, 'f'))).toBe(JSON.stringify(data));
    },
  );
  await fc.assert(property, settings);
});

it('meets any text with a config or a message that names the line', async () => {
  const piece = fc.constantFrom(
    '{',
    '}',
    '[',
    ']',
    '"a"',
    '"',
    ':',
    ',',
    '1',
    'true',
    '//',
    '/*',
    '\n',
    '\\',
  );
  const property = fc.property(fc.array(piece, { maxLength: 14 }), (pieces) => {
    try {
      return typeof parseJsonc(pieces.join(''), 'f') === 'object';
    } catch (error) {
      return error instanceof StartupError && /^f, line \d+, column \d+: /.test(error.message);
    }
  });
  await fc.assert(property, { ...settings, numRuns: 2000 });
});

it.each([
  ['{"a": 1,\r\n "a": 2}', 'line 2, column 2: "a" is set twice'],
  ['{"a": "C:\\Users"}', 'Write \\\\ or / in a path'],
  ['{"a": 1 "b": 2}', 'comma expected'],
  ['```json\n{}\n```', 'Remove the ``` lines'],
  ['{“a”: 1}', 'straight double quotes'],
  ['{"a"：1}', 'full-width'],
  ['[]', 'must hold one object'],
  [`{"a":${'['.repeat(100_000)}`, 'nested over 64'],
])('names the mistake: %#', (text, message) => {
  expect(() => parseJsonc(text, 'f')).toThrow(message);
});

const expand = (value, env = {}, secrets = new Secrets()) => expandVariables(value, env, secrets);

it.each([
  ['${A}/${env:A}', 'x/x'],
  ['${MISSING:-d} ${EMPTY:-d} [${EMPTY}]', 'd d []'],
  ['${MISSING:-${A}/db} ${A:-${MISSING}}', 'x/db x'],
  ['${NESTED}', '${A} $&'],
  ['$${A} $A $1', '${A} $A $1'],
])('expands %s', (text, expanded) => {
  expect(expand([text], { A: 'x', EMPTY: '', NESTED: '${A} $&' })).toEqual([expanded]);
});

it('gives escaped text back as it was', async () => {
  const texts = fc.array(fc.constantFrom('${A', '${env:A', ':-', '$', '{', '}', 'x'));
  const survives = fc.property(texts, (parts) => {
    expect(expand(escapeVariables(parts.join('')), { A: 'a' })).toBe(parts.join(''));
  });
  await fc.assert(survives, { ...settings, numRuns: 1000 });
});

it('names a missing variable and its key', () => {
  expect(() => expand({ a: { b: '${constructor}' } })).toThrow(
    '"a.b" needs the variable constructor',
  );
});

it('notes secrets by the name of the key or variable', () => {
  const secrets = new Secrets();
  expand({ apiKey: 'literal', url: 'x/${DB_PASSWORD}' }, { DB_PASSWORD: 'p@ss word' }, secrets);
  expect(secrets.redact('literal p@ss word p%40ss%20word')).toBe('[hidden] [hidden] [hidden]');
});
