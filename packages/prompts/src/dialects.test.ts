import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { parsePromptFile } from './prompt-file.ts';
import { renderTemplate } from './template.ts';

const read = (text, name = 'a.md') => parsePromptFile(name, Buffer.from(text));

/** The text, with each argument's name in angle brackets. */
function filled(text, name) {
  const prompt = read(text, name);
  const values = Object.fromEntries(prompt.arguments.map((arg) => [arg.name, `<${arg.name}>`]));
  return renderTemplate(prompt.messages[0].template, values);
}

const HELM = '```yaml\n{{- if .Values.on }}\nname: {{ include "app.name" . }}\n{{- end }}\n```';

test.each([
  ['Fix $ARGUMENTS, {$ARGUMENTS} and $1', 'Fix <arguments>, {<arguments>} and $1'],
  ['$ARGUMENTS[0] then $ARGUMENTS[1].', '<arguments> then .'],
  ['${input:topic} for ${input:who:A reader}', '<topic> for <who>'],
  ['{{ code }} at ${{ github.sha }}', '<code> at ${{ github.sha }}'],
  ['It costs ${{ price }}', 'It costs $<price>'],
  [`{{ task }}\n${HELM}\n\`{{ task }}\``, `<task>\n${HELM}\n\`<task>\``],
  ['`docker ps --format "{{.Names}}"`', '`docker ps --format "{{.Names}}"`'],
  ['$ARGUMENTS in {{ tone }}: `{{method}}`', '<arguments> in <tone>: `{{method}}`'],
  ['$ARGUMENTS {% for x in y %} {{ x.z }}', '<arguments> {% for x in y %} {{ x.z }}'],
  ['{% raw %}$ARGUMENTS {{ a.b }}{% endraw %}', '$ARGUMENTS {{ a.b }}'],
  [
    '---\narguments: [env]\n---\n$ARGUMENTS `{{ env }} ${{ a.b }} {{ c }}`',
    '$ARGUMENTS `<env> ${{ a.b }} {{ c }}`',
  ],
])('%j gives %j', (text, expected) => {
  expect(filled(text)).toBe(expected);
});

test("a VS Code file takes the editor's values as arguments", () => {
  const text = '${selection} {{[-a|--all]}}\n```js\n`${file}`\n```';
  expect(filled(text, 'a.prompt.md')).toBe(text.replace('${selection}', '<selection>'));
});

test('placeholders bring their hints and defaults, and a name with spaces is the title', () => {
  const head = '---\nname: Release Notes Writer\nargument-hint: [number] [priority]\n---\n';
  expect(read(head + '$ARGUMENTS ${input:a:Which} ${input:b} ${input:b|1 week}')).toMatchObject({
    name: 'Release_Notes_Writer',
    title: 'Release Notes Writer',
    arguments: [
      { name: 'arguments', required: false, description: '[number] [priority]' },
      { name: 'a', required: true, description: 'Which' },
      { name: 'b', required: false, default: '1 week' },
    ],
  });
});

test('any sample in a command comes out as it went in', async () => {
  const unit = fc.constantFrom(
    '{',
    '}',
    '{{',
    '}}',
    '{%',
    '%}',
    '-',
    '$',
    '"',
    '`',
    '\n',
    ' ',
    'a',
  );
  const property = fc.property(fc.string({ unit }), (sample) => {
    expect(filled(`$ARGUMENTS {{ .X }} ${sample}.`)).toBe(`<arguments> {{ .X }} ${sample}.`);
  });
  await fc.assert(property, { seed: 2027 });
});
