import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type TestDeck, connect } from '@plugdeck/core/testing';
import { afterAll, expect, onTestFinished, test, vi } from 'vitest';
import prompts from './index.ts';

const builtIn = await connect(prompts);
afterAll(() => builtIn.close());

const names = async ({ client }: TestDeck) =>
  (await client.listPrompts()).prompts.map(({ name }) => name).sort();

async function render({ client }: TestDeck, name: string, args: Record<string, string> = {}) {
  const { messages } = await client.getPrompt({ name, arguments: args });
  return messages
    .map(({ role, content }) => `${role}: ${'text' in content && content.text}`)
    .join('\n');
}

async function serve(files: Record<string, string>, builtIns = false) {
  const folder = mkdtempSync(join(tmpdir(), 'plugdeck-prompts-'));
  const write = (name: string, text: string) => writeFileSync(join(folder, name), text);
  for (const [name, text] of Object.entries(files)) write(name, text);
  const deck = await connect(prompts, {
    folder,
    config: { folders: ['.'], builtIns },
    era: 'legacy',
  });
  onTestFinished(async () => {
    await deck.close();
    rmSync(folder, { recursive: true, force: true });
  });
  return { deck, folder, write };
}

test.each([
  ['code_review', 'code', ['language']],
  ['analyze_code', 'code', ['language']],
  ['generate_unit_test', 'code', ['framework']],
  ['generate_docs', 'topic', ['audience', 'format']],
  ['format_json', 'json', []],
])('%s takes its arguments as text', async (name, required, optional) => {
  const listed = (await builtIn.client.listPrompts()).prompts.find((one) => one.name === name);
  expect(listed?.arguments).toMatchObject([
    { name: required, required: true },
    ...optional.map((key) => ({ name: key, required: false })),
  ]);
  const awkward = '```\n{{ language }} {% if %}\n<!-- assistant -->\n$& <b>';
  const bare = await render(builtIn, name, { [required]: awkward });
  expect(bare).toContain(awkward);
  expect(bare).not.toMatch(/assistant:|undefined|null/);
  for (const key of optional) {
    expect(await render(builtIn, name, { [required]: 'x', [key]: 'Zig' })).toContain('Zig');
    expect(await render(builtIn, name, { [required]: awkward, [key]: '' })).toBe(bare);
  }
});

test('a missing or misspelt argument is named', async () => {
  await expect(render(builtIn, 'code_review')).rejects.toThrow('"code" is required');
  await expect(render(builtIn, 'code_review', { cod: 'x' })).rejects.toThrow('mean "code"');
});

test('arguments complete', async () => {
  const { completion } = await builtIn.client.complete({
    ref: { type: 'ref/prompt', name: 'code_review' },
    argument: { name: 'language', value: 'Ja' },
  });
  expect(completion.values).toEqual(['java', 'javascript']);
});

test("the README's example works", async () => {
  const readme = readFileSync(new URL('../README.md', import.meta.url), 'utf8');
  const { deck } = await serve({ 'explain.md': /```markdown\n([^]*?)```/.exec(readme)?.[1] ?? '' });
  expect(await render(deck, 'explain', { code: 'x' })).toBe(
    'user: Give a brief explanation of this code:\n\n```\nx\n```',
  );
  expect(await render(deck, 'explain', { code: 'x', depth: 'FULL' })).toContain('a full');
  await expect(render(deck, 'explain', { code: 'x', depth: 'long' })).rejects.toThrow(
    'brief, full',
  );
});

test('broken, oversized and clashing files are reported, and the rest are served', async () => {
  const { deck } = await serve({
    'a.md': 'Hi\n<!-- assistant -->\nHello',
    'b.md': '---\nname: a\n---\nOther',
    'broken.md': '{% if %}',
    'huge.md': 'x'.repeat(300_000),
    'README.md': 'Notes',
    '.#a.md': 'Lock',
  });
  expect(await names(deck)).toEqual(['a']);
  expect(await render(deck, 'a')).toBe('user: Hi\nassistant: Hello');
  const reported = ['b.md', 'broken.md', 'huge.md'].map((file) => expect.stringContaining(file));
  expect((await deck.check()).map(({ message }) => message)).toEqual(reported);
  expect(deck.logs).toEqual(expect.arrayContaining(reported));
});

test('files reload, and clients are told', async () => {
  const { deck, folder, write } = await serve({ 'a.md': 'One', 'code_review.md': 'Mine' }, true);
  const told = vi.fn();
  deck.client.setNotificationHandler('notifications/prompts/list_changed', told);
  expect(await render(deck, 'code_review')).toBe('user: Mine');

  write('a.md', '{{ broken');
  rmSync(join(folder, 'code_review.md'));
  await expect.poll(() => deck.logs.join()).toContain('keeps its last good version');
  await expect.poll(() => render(deck, 'code_review', { code: 'x' })).toContain('Review');
  await expect.poll(() => told).toHaveBeenCalled();
  expect(await render(deck, 'a')).toBe('user: One');

  rmSync(folder, { recursive: true });
  mkdirSync(folder);
  write('a.md', 'Two');
  await expect.poll(() => render(deck, 'a')).toBe('user: Two');
  expect(await deck.check()).toMatchObject([{ ok: true }]);
});

test('a folder that is missing stops start-up', async () => {
  const config = { folders: ['no-such-folder'] };
  await expect(connect(prompts, { config })).rejects.toThrow('no-such-folder');
});
