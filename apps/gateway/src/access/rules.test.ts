import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { glob } from '@plugdeck/core/host';
import { compileRules } from './rules.ts';

const rules = (settings) => compileRules({ allow: ['*'], deny: [], readOnly: false, ...settings });
const tool = (name, effect = 'read') => ({ kind: 'tool', name, plugin: 'db', effect });
const member = (name, uriTemplate = 'file:///{+path}') => ({
  kind: 'resource',
  name,
  plugin: 'files',
  effect: 'read',
  uriTemplate,
});
const template = (name) => member(name, name);

describe('a pattern', () => {
  it('agrees with a regular expression', async () => {
    const word = (letters) =>
      fc.string({ unit: fc.constantFrom(...letters.split('')), maxLength: 7 });
    await fc.assert(
      fc.property(word('ab*'), word('ab'), (pattern, text) => {
        expect(glob(pattern)(text)).toBe(RegExp(`^${pattern.replaceAll('*', '.*')}$`).test(text));
      }),
      { seed: 1, numRuns: 2000 },
    );
  });

  it('does not backtrack', () => {
    expect(glob(`${'*a'.repeat(50)}*b*`)('a'.repeat(4000))).toBe(false);
  });
});

describe('rules on names', () => {
  it.each([
    [{ allow: ['db_*'] }, tool('db_query'), true],
    [{ allow: ['db_*'] }, tool('my_db_query'), false],
    [{ allow: ['db.query'] }, tool('db_query'), false],
    [{ allow: [] }, tool('db_query'), false],
    [{ allow: ['db_query'], deny: ['db_*'] }, tool('db_query'), false],
    [{ deny: ['DB_*'] }, tool('db_query'), false],
    [{ allow: ['plugin:db'] }, tool('anything'), true],
    [{ allow: ['plugin:db'] }, member('file:///a'), false],
    [{ allow: ['plugin:db'] }, member('plugin:db', 'plugin:{name}'), false],
    [{ deny: ['plugin:files'] }, member('file:///a'), false],
    [{ deny: ['*db'] }, tool('query'), true],
    [{ readOnly: true }, tool('db_execute', 'write'), false],
    [{ readOnly: true }, tool('db_drop', 'destroy'), false],
    [{ readOnly: true }, tool('db_query'), true],
  ])('%j on %j give %s', (settings, entry, expected) => {
    expect(rules(settings)(entry)).toBe(expected);
  });
});

describe('a deny rule on URIs', () => {
  const sees = rules({ deny: ['file:///secret/*', 'file:///etc/passwd', 'file:///café%20menu'] });

  it.each([
    'file:///secret/a',
    'file:///%73ecret/a',
    'file:///secret%2Fa',
    'file:///%2573ecret/a',
    'file:///%73ecret/%zz',
    'file:///%25252525252573ecret/a',
    'FILE:///SECRET/a',
    'files+file:///%73ecret/a',
    'file:///public/../secret/a',
    'file:///public/%2e%2e/secret/a',
    'file:///public/..%2f..%2fsecret/a',
    'file:///public\\..\\secret\\a',
    'file:////secret/a',
    'file:///./secret/a',
    'file://localhost/secret/a',
    'file:///sec\tret/a',
    'file:///etc//passwd',
    'file:///etc/passwd/',
    'file:///etc/passwd?x=1',
    'file:///etc/passwd#x',
    'file:///etc/passwd%00.txt',
    'file:///etc/passwd%20',
    'file:///a%3F/../etc/passwd',
    'file:///cafe%CC%81 menu',
  ])('stops %j', (uri) => expect(sees(member(uri))).toBe(false));

  it.each(['file:///public/secret/a', 'file:///secrets', 'file:///100%', 'file:///a%20b'])(
    'lets %j pass',
    (uri) => expect(sees(member(uri))).toBe(true),
  );

  it('holds however its characters are encoded', async () => {
    const path = 'secret/plan'.split('');
    const depths = fc.array(fc.nat(6), { minLength: path.length, maxLength: path.length });
    const encode = (letter, depth) =>
      depth ? `%${'25'.repeat(depth - 1)}${letter.charCodeAt(0).toString(16)}` : letter;
    await fc.assert(
      fc.property(depths, (all) => {
        const uri = `file:///${path.map((letter, index) => encode(letter, all[index])).join('')}`;
        expect(sees(member(uri))).toBe(false);
      }),
      { seed: 1 },
    );
  });

  it('hides a template only if it covers it', () => {
    expect(sees(template('file:///{+path}'))).toBe(true);
    expect(sees(template('file:///secret/{name}'))).toBe(false);
  });
});

describe('an allow rule on URIs', () => {
  const sees = rules({ allow: ['file:///public/*', 'db://my shop/orders', 'calculate'] });

  it.each([
    ['file:///public/a', true],
    ['file:///public/a..b', true],
    ['file:///public%2Fa', true],
    ['db://my%20shop/orders', true],
    ['file:///other/a', false],
    ['file:///PUBLIC/a', false],
    ['file:///public/../other', false],
    ['file:///public/%252e%252e/other', false],
    ['file:///public/.\t./other', false],
    ['file:///public/..\\other', false],
    ['file:///{path}', false],
  ])('on %j gives %s', (uri, expected) => expect(sees(member(uri))).toBe(expected));

  it('shows just the templates that can lead to what it allows', () => {
    const all = [
      'file:///{+path}',
      'file:///other/{a}',
      'db://{a}/{b}',
      'db://my%20shop/{b}',
      'x://{a}',
    ];
    expect(all.map((name) => sees(template(name)))).toEqual([true, false, true, true, false]);
  });

  it('covers every member of a template that it names', () => {
    expect(rules({ allow: ['db://{a}'] })(member('db://x', 'db://{a}'))).toBe(true);
  });
});
