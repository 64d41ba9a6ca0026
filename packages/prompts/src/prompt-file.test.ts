import * as fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { parsePromptFile } from './prompt-file.ts';
import { renderTemplate } from './template.ts';

const read = (text: string, name = 'greet.md') => parsePromptFile(name, Buffer.from(text));
const CLEAN = `---
description: Greet
arguments:
  - name: who
    required: true
  - name: version
    default: 3.10
---
Hello {{ who }},
from {{ version }}.
`;

function meaning(text: string, name?: string) {
  const { messages, ...rest } = read(text, name);
  return { ...rest, texts: messages.map(({ template }) => template.trim()) };
}

test('values in front matter stay text', () => {
  expect(read(CLEAN).arguments).toEqual([
    { name: 'who', required: true },
    { name: 'version', required: false, default: '3.10' },
  ]);
});

test.each([
  ['a BOM', `\uFEFF${CLEAN}`],
  ['CRLF', CLEAN.replaceAll('\n', '\r\n')],
  ['blank lines around it', `\n\n${CLEAN}\n\n`],
  ['spaces after the rules', CLEAN.replaceAll('---', '--- ')],
  ['no-break spaces', CLEAN.replace(/^[ -]+(?=\w)|: /gm, (gap) => gap.replaceAll(' ', '\u00A0'))],
  ['capital keys', CLEAN.replace('description', 'Description').replace('name:', 'NAME:')],
  ['yes for true', CLEAN.replace('true', 'Yes')],
  ["another program's keys", CLEAN.replace('---\n', '---\ndate: 2025-01-01\nargument-hint: x\n')],
])('a file with %s reads the same', (_, text) => {
  expect(meaning(text, 'greet.MD')).toEqual(meaning(CLEAN));
});

test('without front matter, the variables are the arguments', () => {
  expect(read('{% assign n = 1 %}{{ n }} {{ topic }}', 'my notes.md')).toMatchObject({
    name: 'my_notes',
    arguments: [{ name: 'topic', required: true }],
  });
});

test.each([
  ['', 'no text'],
  ['---\ndescription: x\nHello', 'no closing'],
  ['---\ndescription: a: b\n---\nHello', 'line 2'],
  [CLEAN.replace('required', 'requierd'), 'Did you mean "required"'],
  [CLEAN.replace('{{ who', '{{ whom'), 'Did you mean "who"'],
  [CLEAN.replace('name: version', 'name: who'), 'listed twice'],
  [CLEAN.replace('3.10', '3\n    choices: [1, 2]'), 'not among the choices'],
  [`${CLEAN}{% if who %}`, 'line:11'],
  [`${CLEAN}{{ who | shout }}`, 'shout'],
  ['{% include "other.md" %}', 'cannot include another file'],
  ['<!-- system -->\nBe brief.', 'no system role'],
])('refuses %j', (text, message) => {
  expect(() => read(text)).toThrow(message);
});

test.each(['utf16le', 'latin1'] as const)('reads a file in %s', (encoding) => {
  const { messages } = parsePromptFile('a.md', Buffer.from('Review the café', encoding));
  expect(messages[0]?.template.trim()).toBe('Review the café');
});

test('a template that runs away is stopped', () => {
  const template = '{% for a in (1..1000000000) %}x{% endfor %}';
  expect(() => renderTemplate(template, {})).toThrow('limit');
});

test('a message may take 1 second to render, and no longer', () => {
  let now = 0;
  const clock = vi.spyOn(performance, 'now').mockImplementation(() => now);
  onTestFinished(() => clock.mockRestore());
  const taking = (ms: number) =>
    renderTemplate('{{ slow }} done', {
      get slow() {
        now += ms;
        return 'All';
      },
    });
  expect(taking(1000)).toBe('All done');
  expect(() => taking(1001)).toThrow('render limit');
});

test('fenced code comes out as it went in, and cannot close its fence', async () => {
  const pieces = fc.constantFrom('`', '```', '\n', '{{ x }}', '{% raw %}', '$&', '<', ' ', 'a');
  const property = fc.property(fc.string({ unit: pieces }), (code) => {
    const [open = '', ...lines] = renderTemplate('{{ code | fence }}', { code }).split('\n');
    expect(lines.pop()).toBe(open);
    expect(lines.join('\n')).toBe(code);
    expect(code).not.toContain(open);
  });
  await fc.assert(property, { seed: 2027 });
});
