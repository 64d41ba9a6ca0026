// The index of tool-search follows its folders, which these tests have to wait for.
import { createHash } from 'node:crypto';
import { renameSync, rmSync, symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { library } from '../../packages/tool-search/test/library.ts';
import { pdfOf } from '../../packages/tool-search/test/pdf.ts';

test('follows changes', async () => {
  const { at, write, paths, read } = await library({
    'notes/a.md': 'walrus',
    'outside/b.md': 'narwhal',
  });
  const expectFound = (query, found) => expect.poll(() => paths(query)).toEqual(found);
  expect((await read('a.md')).data.content).toBe('walrus');

  write('notes/a.md', 'beluga');
  await expectFound('beluga', ['notes/a.md']);
  await expectFound('walrus', []);
  expect((await read('a.md')).data.content).toBe('beluga');

  write('notes/new/deep/b.md', 'narwhal');
  await expectFound('narwhal', ['notes/new/deep/b.md']);
  renameSync(at('notes/new'), at('notes/moved'));
  await expectFound('narwhal', ['notes/moved/deep/b.md']);
  write('notes/.gitignore', 'b.md');
  await expectFound('narwhal', []);
  rmSync(at('notes/.gitignore'));
  await expectFound('narwhal', ['notes/moved/deep/b.md']);

  rmSync(at('notes/moved/deep'), { recursive: true });
  symlinkSync(at('outside'), at('notes/moved/deep'));
  expect((await read('moved/deep/b.md')).isError).toBe(true);
  await expectFound('narwhal', []);

  rmSync(at('notes'), { recursive: true });
  write('notes/c.md', 'orca');
  await expectFound('orca beluga', ['notes/c.md']);
  write('notes/d.md', 'orca');
  await expectFound('orca', ['notes/c.md', 'notes/d.md']);
});

test('says when a search ran ahead of the index', async () => {
  const { write, search } = await library({ 'notes/a.md': 'walrus' }, { indexWaitSeconds: 0 });
  write('notes/b.pdf', pdfOf('walrus'));
  const answers = [];
  const next = async () => answers[answers.push(await search('walrus')) - 1].data.results;
  await expect.poll(next).toHaveLength(2);
  const early = answers.find(({ data }) => !data.complete);
  expect(early.text).toMatch(/^INCOMPLETE: \d of 2 files are not indexed yet/);
  expect(answers.at(-1).data.complete).toBe(true);
});

test('names what it could not read, until that is mended', async () => {
  const { at, write, search, read } = await library(
    {
      'notes/huge.txt': Buffer.alloc(10_000_001, 'a'),
      'notes/old.txt': createHash('shake256', { outputLength: 999 }).digest(),
    },
    { folders: ['notes', 'typo'] },
  );
  const { data, text } = await search('walrus');
  expect(data).toMatchObject({ complete: false, filesSearched: 0 });
  expect(text).toContain('typo/: The folder cannot be opened (ENOENT).');
  expect(text).toContain('notes/huge.txt: It is over 10 MB.');
  expect(text).toContain('notes/old.txt: It is not text in utf-8.');
  expect((await read('huge.txt')).text).toBe('notes/huge.txt: It is over 10 MB.');

  rmSync(at('notes/huge.txt'));
  write('notes/old.txt', '北京');
  write('typo/a.md', 'walrus');
  await expect
    .poll(async () => (await search('walrus')).data)
    .toMatchObject({ complete: true, results: [{ path: 'typo/a.md' }] });
});
