import { escapeMarkdown, markdownTable } from '@plugdeck/core';
import * as fc from 'fast-check';
import { createElement } from 'react';
import { renderToStaticMarkup } from 'react-dom/server';
import { expect, test } from 'vitest';
import { Block } from './block.tsx';

const html = (text, markdown = true) =>
  renderToStaticMarkup(createElement(Block, { block: { type: 'text', text }, markdown }));
const ENTITIES = { '&lt;': '<', '&gt;': '>', '&amp;': '&', '&quot;': '"', '&#x27;': "'" };
const visible = (markup) =>
  markup
    .replaceAll('<br/>', '\n')
    .replace(/<[^>]*>/g, '')
    .replace(/&[#\w]+;/g, (entity) => ENTITIES[entity]);

test.each([
  ['2*3*4 = 24', '2*3*4 = 24'],
  ['- 2*3*4 and 2**3**4', '2*3*4 and 2**3**4'],
  ['- (1+2)*3*4 is **36**', '(1+2)*3*4 is 36'],
  ['- see __init__.py', 'see __init__.py'],
])('shows %j without changing what it says', (text, shown) => {
  expect(visible(html(text))).toBe(shown);
});

test.each([
  '# comment\ndef f(_a_):\n    return "C:\\*"',
  '# hosts\nall:\n  - name: *web_*\n    port: 80',
  '@@ -1 +1 @@\n- old\n+ new',
  '{"sum":12345678901234567.89}',
  '{"price": 1.50}',
  '{"a":1,"a":2}',
  '[1,  2]',
])('shows %j, which is not known to be Markdown, as it was sent', (text) => {
  expect(visible(/<pre.*<\/pre>/s.exec(html(text, false))[0])).toBe(text);
});

test('keeps the numbers of a list', () => {
  expect(html('1. a\n5. b')).toContain('<li value="5">');
});

test('a cell shows exactly the value that a plugin escaped', async () => {
  const piece = fc.constantFrom(...'*_`|\\<>[]()&~!#\na1'.split(''), '<br>', '&amp;', ' x');
  const values = fc.array(piece).map((pieces) => `v${pieces.join('')}v`);
  const exact = fc.property(values, (value) => {
    expect(visible(html(markdownTable(['h'], [[escapeMarkdown(value)]])))).toBe(`h${value}`);
  });
  await fc.assert(exact, { seed: 8, numRuns: 200 });
});

test('no Markdown makes an element that loads or runs anything', async () => {
  const signs = ['![', '[', '](', ')', ']: ', '<', '>', '"', '\n', '\n\n', '*', '`', ' ', 'x'];
  const addresses = ['javascript:x', 'data:image/png;base64,AA', '//host/a', 'http://host/a'];
  const whole = ['![a](http://host/a)', '[a](/mcp)', '[a](java&#115;cript:x)', '<img src=x>'];
  const piece = fc.constantFrom(...signs, ...addresses, ...whole, '<script>');
  const inert = fc.property(fc.array(piece, { maxLength: 20 }), (pieces) => {
    const markup = html(`# x\n${pieces.join('')}`);
    expect(markup).not.toMatch(/<(?:img|script|link)|<a href="(?!http:\/\/)/);
  });
  await fc.assert(inert, { seed: 8, numRuns: 200 });
});

test('deep nesting gives a shallow tree that still holds the text', () => {
  const markup = html(`# x\n${'**a '.repeat(500)}core${' b**'.repeat(500)}`);
  expect(markup).toContain('core');
  expect(markup.match(/<strong>/g).length).toBeLessThan(50);
});

test.each([
  ['is nested too deep to parse', `# x\n${'> '.repeat(30)}core`],
  [
    'would be padded to a huge table',
    `${'|a'.repeat(99)}|\n${'|-'.repeat(99)}|\n${'|b\n'.repeat(99)}`,
  ],
])('Markdown that %s is shown whole, as text', (_, text) => {
  expect(visible(html(text))).toBe(text);
});
