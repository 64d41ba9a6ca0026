import { didYouMean } from '@plugdeck/core';
import { decodeText } from '@plugdeck/core/decode';
import { Translator } from './dialects.ts';
import { parseFrontMatter, splitFrontMatter } from './front-matter.ts';
import type { Prompt } from './prompt.ts';
import { variablesOf } from './template.ts';

/** The file names that hold a prompt. */
export const EXTENSION = /(?:\.prompt)?\.(?:md|markdown)$/i;

const ROLE = /^<!--\s*(user|assistant|system)\s*-->\s*$/i;

function readLines(bytes: Uint8Array): string[] {
  const { text } = decodeText(bytes);
  if (text.includes('\0')) throw new Error('it is not text. Save it as UTF-8.');
  return text.split(/\r\n?|\n/);
}

function splitMessages(lines: string[], start: number): Prompt['messages'] {
  // Blank lines stand in for those above a message, so that errors give the file's line numbers.
  let current: Prompt['messages'][number] = { role: 'user', template: '\n'.repeat(start) };
  const messages = [current];
  for (const [index, line] of lines.entries()) {
    if (index < start) continue;
    const role = ROLE.exec(line)?.[1]?.toLowerCase();
    if (role === 'system') {
      throw new Error(
        `line ${index + 1}: MCP has no system role. Put that text in a user message.`,
      );
    }
    if (role === 'user' || role === 'assistant') {
      current = { role, template: '\n'.repeat(index + 1) };
      // The text above the first marker is a message only if there is any.
      const count = messages.push(current) - (messages[0]?.template.trim() ? 0 : 1);
      if (count > 100) throw new Error('it has over 100 messages.');
    } else current.template += `${line}\n`;
  }
  return messages.filter(({ template }) => template.trim() !== '');
}

/** Reads a Markdown prompt file, or throws an error that says what is wrong with it. */
export function parsePromptFile(fileName: string, bytes: Uint8Array): Prompt {
  const lines = readLines(bytes);
  const { yaml, textStart } = splitFrontMatter(lines);
  const head = parseFrontMatter(yaml);

  const written = head.name ?? fileName.normalize().replace(EXTENSION, '');
  const name = (written.match(/[\p{L}\p{M}\p{N}_.-]+/gu) ?? []).join('_');
  if (!/^.{1,64}$/u.test(name)) {
    throw new Error(
      `"${written}" is no prompt name. Use up to 64 letters, digits, "_", "-" and ".".`,
    );
  }
  const title = head.title ?? (head.name === name ? undefined : head.name);
  const translator = new Translator(fileName, head);
  const messages = splitMessages(lines, textStart).map(({ role, template }) => ({
    role,
    template: translator.toLiquid(template),
  }));
  if (messages.length === 0) throw new Error('it has no text.');

  const used = [...new Set(messages.flatMap(({ template }) => variablesOf(template)))];
  const args =
    head.arguments ??
    used.map(
      (variable) => translator.placeholders.get(variable) ?? { name: variable, required: true },
    );
  if (args.length > 32) throw new Error('it has over 32 arguments.');
  const names = args.map((arg) => arg.name);
  const twice = names.find((known, index) => names.indexOf(known) !== index);
  if (twice) throw new Error(`the argument "${twice}" is listed twice.`);
  const stray = used.find((variable) => !names.includes(variable));
  if (stray) {
    throw new Error(
      `the text uses "${stray}", which is not under "arguments".${didYouMean(stray, names)} ` +
        'To keep {{ }} as text, put it between {% raw %} and {% endraw %}.',
    );
  }
  return { name, title, description: head.description, arguments: args, messages };
}
