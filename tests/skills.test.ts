import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { SkillsClient } from '@modelcontextprotocol/client/ext/skills';
import { connect } from '@plugdeck/core/testing';
import { expect, onTestFinished, test, vi } from 'vitest';
import prompts from '../packages/prompts/src/index.ts';

const skillFile = (name, text = 'Do it.') =>
  `---\nname: ${name}\ndescription: About ${name}.\n---\n${text}\n`;

async function serve(files, { links = {}, skills = ['.claude/skills'], era = 'modern' } = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'plugdeck-skills-'));
  const at = (path) => join(folder, '.claude/skills', path);
  const write = (path, content) => {
    mkdirSync(dirname(at(path)), { recursive: true });
    writeFileSync(at(path), content);
  };
  for (const [path, content] of Object.entries(files)) write(path, content);
  for (const [path, target] of Object.entries(links)) symlinkSync(target, at(path));
  const deck = await connect(prompts, { folder, era, config: { skills, builtIns: false } });
  onTestFinished(async () => {
    await deck.close();
    rmSync(folder, { recursive: true });
  });
  const client = new SkillsClient(deck.client);
  return {
    deck,
    client,
    write,
    at,
    uris: async () => (await client.list()).skills.map(({ uri }) => uri).sort(),
    promptNames: async () =>
      (await deck.client.listPrompts()).prompts.map(({ name }) => name).sort(),
    problems: async () => (await deck.check()).map(({ message }) => message).join('\n'),
  };
}

test.each(['modern', 'legacy'])('a %s client verifies every byte', async (era) => {
  const files = {
    'SKILL.md': `\uFEFF${skillFile('pdf', '{{ x }} $ARGUMENTS password=hunter2').replaceAll('\n', '\r\n')}`,
    'docs/Q&A 100% é.md': 'x'.repeat(200_000),
    'assets/latin.txt': Buffer.from('café', 'latin1'),
    'assets/empty': '',
  };
  const inFolder = Object.entries(files).map(([path, content]) => [`pdf/${path}`, content]);
  const { client, deck } = await serve(Object.fromEntries(inFolder), { era });
  const { skill } = await client.get('skill://pdf/SKILL.md');
  expect((await client.list()).skills).toEqual([skill]);
  for (const [path, content] of Object.entries(files)) {
    const { bytes, verified } = await client.read(skill, encodeURI(path));
    expect([verified, Buffer.from(content).equals(bytes)]).toEqual([true, true]);
  }
  expect((await client.readDirectory('skill://pdf')).resources).toMatchObject([
    { uri: 'skill://pdf/SKILL.md', mimeType: 'text/markdown' },
    { uri: 'skill://pdf/assets', mimeType: 'inode/directory' },
    { uri: 'skill://pdf/docs', mimeType: 'inode/directory' },
  ]);
  const { messages } = await deck.client.getPrompt({
    name: 'pdf',
    arguments: { arguments: 'a.pdf' },
  });
  expect(messages.map(({ content }) => 'text' in content && content.text)).toEqual([
    files['SKILL.md'],
    expect.stringContaining('skill://pdf/assets/latin.txt'),
    'ARGUMENTS: a.pdf',
  ]);
});

test('nothing outside a skill, and no dotfile, can be read', async () => {
  const { client, deck, uris, problems } = await serve(
    {
      'a/SKILL.md': skillFile('a'),
      'a/.env': 'secret',
      'a/.git/config': 'secret',
      'notes.md': 'secret',
      '../elsewhere/b/SKILL.md': skillFile('b'),
    },
    {
      links: {
        'a/copy.md': 'SKILL.md',
        'a/out.md': '../notes.md',
        'a/env': '.env',
        'a/up': '..',
        'a/loop': '.',
        'a/knot': 'knot',
        b: '../elsewhere/b',
        again: '.',
      },
    },
  );
  expect(await uris()).toEqual(['skill://a/SKILL.md', 'skill://b/SKILL.md']);
  expect((await client.get('skill://a/SKILL.md')).skill.resources).toMatchObject([
    { uri: 'skill://a/SKILL.md' },
    { uri: 'skill://a/copy.md' },
  ]);
  for (const path of [
    '.env',
    '%2Eenv',
    'env',
    'out.md',
    '../notes.md',
    '..%2Fnotes.md',
    'up/notes.md',
  ])
    await expect(deck.client.readResource({ uri: `skill://a/${path}` })).rejects.toThrow(
      'not found',
    );
  await expect(client.readDirectory('skill://a/.git')).rejects.toThrow('No folder');
  expect(await problems()).toContain('out.md is left out');
});

test('a bad skill is named and hides no other', async () => {
  const { deck, uris, promptNames, problems } = await serve({
    'wordy/notes.md': 'Notes',
    'good/SKILL.md': skillFile('good'),
    'bare/SKILL.md': 'No front matter',
    'lower/skill.md': skillFile('lower'),
    'wide/SKILL.md': Buffer.from(skillFile('wide'), 'utf16le'),
    'wordy/SKILL.md': skillFile('wordy').replace('About', 'x'.repeat(1024)),
    'colon/SKILL.md': skillFile('colon').replace('About', 'Use when:'),
    'many/SKILL.md': skillFile('many'),
    ...Object.fromEntries(Array.from({ length: 512 }, (_, n) => [`many/${n}`, ''])),
  });
  expect(await uris()).toEqual(['skill://good/SKILL.md']);
  expect(await promptNames()).toEqual(['colon', 'good', 'wordy']);
  const notes = { uri: 'skill://wordy/notes.md' };
  expect((await deck.client.listResources()).resources).toContainEqual(
    expect.objectContaining(notes),
  );
  expect((await deck.client.readResource(notes)).contents).toMatchObject([{ text: 'Notes' }]);
  const told = await problems();
  for (const words of [
    /bare is not served: .* front matter/,
    /lower is not served: rename/,
    /wide is not served: .* UTF-8/,
    /many is not served: .* 512 files/,
    /wordy is served only .* 1-1024/,
    /colon is served only .* line 3/,
  ])
    expect(told).toMatch(words);
});

test('skills that share a name each get an address and a prompt', async () => {
  const { uris, promptNames } = await serve(
    {
      'old-pdf/SKILL.md': skillFile('pdf'),
      'pdf/SKILL.md': skillFile('pdf'),
      'team/pdf/SKILL.md': skillFile('pdf'),
      '../single/SKILL.md': skillFile('pdf'),
    },
    { skills: ['.claude/skills', '.claude/single'] },
  );
  expect(await uris()).toEqual(
    ['1/old-pdf/pdf', '2/pdf', 'pdf', 'team/pdf'].map((path) => `skill://${path}/SKILL.md`),
  );
  expect(await promptNames()).toEqual(['pdf', 'pdf_2', 'pdf_3', 'pdf_4']);
});

test('changes are followed, and clients are told', async () => {
  const files = { 'a/SKILL.md': skillFile('a'), 'a/x/y.md': 'one', 'b/SKILL.md': skillFile('b') };
  const { deck, client, write, at, uris } = await serve(files, { era: 'legacy' });
  const told = vi.fn();
  deck.client.setNotificationHandler('notifications/resources/list_changed', told);
  write('a/x/y.md', 'two');
  write('new/c/SKILL.md', skillFile('c'));
  rmSync(at('b'), { recursive: true });
  await expect.poll(uris).toEqual(['skill://a/SKILL.md', 'skill://new/c/SKILL.md']);
  const { skill } = await client.get('skill://a/SKILL.md');
  expect(await client.read(skill, 'x/y.md')).toMatchObject({ text: 'two', verified: true });
  await expect.poll(() => told).toHaveBeenCalled();
});
