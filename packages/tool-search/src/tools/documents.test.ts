import { symlinkSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { library } from '../../test/library.ts';
import { docxOf, pptxOf, xlsxOf } from '../../test/office.ts';
import { open } from '../../test/open.ts';
import { pdfOf } from '../../test/pdf.ts';

test('has no document tools without folders', async () => {
  const { tools } = await (await open()).client.listTools();
  expect(tools.map(({ name }) => name)).toEqual(['fetch_page']);
});

test('finds passages in every format, at offsets that read_document takes', async () => {
  const guide = '# Guide\n\nWelcome.\n\n## Backups\n\nThe walrus runs nightly.\n';
  const { search, read } = await library({
    'notes/guide.md': guide,
    'notes/WINDOWS.MD': Buffer.from(`\uFEFF${guide.replaceAll('\n', '\r\n')}`, 'utf16le'),
    'notes/page.html':
      '<script>walrus()</script><p>Intro</p><h2>Zoo</h2><p>A walr<b>u</b>s, a walrus.',
    'notes/paper.pdf': pdfOf('Cover', 'A walrus appears'),
    'notes/src/feed.py': '\n# not a heading\ndef feedWalrus(): pass',
    'notes/README': 'WALRUS!',
    'notes/photo.png': 'walrus',
  });
  const { data, text } = await search('walrus');
  expect(data).toMatchObject({ complete: true, filesSearched: 6, totalMatches: 6 });
  expect(
    data.results.map(({ path, heading, line }) => `${path}:${line} ${heading}`).sort(),
  ).toEqual([
    'notes/README:1 ',
    'notes/WINDOWS.MD:5 Guide > Backups',
    'notes/guide.md:5 Guide > Backups',
    'notes/page.html:3 Zoo',
    'notes/paper.pdf:5 Page 2',
    'notes/src/feed.py:2 ',
  ]);
  for (const { path, offset, text: passage } of data.results) {
    expect(text).toContain(passage);
    expect((await read(path, offset)).data.content.trimEnd()).toBe(passage);
  }
  expect((await search('***')).text).toContain('no letters or digits');
});

test('searches and reads Word, Excel and PowerPoint files', async () => {
  const run = (text) => `<w:r><w:t>${text}</w:t></w:r>`;
  const cell = (place, style, value) => `<c r="${place}" s="${style}"><v>${value}</v></c>`;
  const { paths, read } = await library({
    'notes/a.docx': docxOf(
      `<w:p>${run('wal')}<w:del><w:r><w:delText>gone</w:delText></w:r></w:del>${run('rus &lt;b>')}</w:p>`,
    ),
    'notes/b.XLSX': xlsxOf(
      `<row r="1"><c r="A1" t="inlineStr"><is><t>walrus</t></is></c>${cell('B1', 1, 46_392)}${cell('C1', 2, 0.195)}</row>` +
        `<row r="2">${cell('A2', 3, 501)}${cell('C2', 4, 1.2345)}</row>` +
        `<row r="3">${cell('A3', 0, 0.1 + 0.2)}<c r="B3"><f>A2*2</f></c></row>`,
    ),
    'notes/c.pptx': pptxOf('Seal', 'Walrus'),
    'notes/d.docx': docxOf(run('walrus')).subarray(0, 99),
  });
  expect(await paths('walrus')).toEqual(['notes/a.docx', 'notes/b.XLSX', 'notes/c.pptx']);
  expect((await read('a.docx')).data.content).toBe('walrus \\<b>');
  expect((await read('b.XLSX')).data).toMatchObject({
    content:
      '## Costs\n\n|walrus|2027-01-05|0.195 (20%)|\n|-|-|-|\n|501 (00501)||1.2345|\n|0.3|=A2\\*2||',
    notes: [expect.stringContaining('without their results')],
  });
  expect((await read('c.pptx')).data.content).toBe('# Slide 1: Seal\n\n# Slide 2: Walrus');
  expect((await read('d.docx')).text).toContain('It is damaged, or is not a .docx file.');
});

test('lists and searches one folder, and counts what it skips and does not show', async () => {
  const many = Array.from({ length: 201 }, (_, n) => [`notes/sea/deep/${100 + n}.md`, 'walrus']);
  const { deck, at, search } = await library({
    ...Object.fromEntries(many),
    'notes/seal/a.md': 'walrus seal',
    'notes/seal/a.png': '',
    'notes/a.PNG': '',
    'notes/old.doc': '',
    'notes/~$open.docx': '',
    'outside/a.md': 'walrus',
  });
  const all = await search('walrus');
  expect(all.text).toContain('The best 10 of 202 matching passages.');
  expect(all.text).toContain('not read: 1 .doc, 2 .png. Save');
  expect(all.data.complete).toBe(false);

  const within = (folder) => deck.call('search_documents', { query: 'walrus seal', folder });
  for (const folder of ['notes/seal', 'seal/', at('notes/seal')]) {
    expect((await within(folder)).data).toMatchObject({
      results: [{ path: 'notes/seal/a.md' }],
      totalMatches: 1,
      filesSearched: 1,
      skipped: [{ kind: '.png', count: 1 }],
      complete: true,
    });
  }
  expect((await within('sea')).data).toMatchObject({
    totalMatches: 201,
    notes: ['No searched file has: seal.'],
  });
  for (const folder of ['notes', '']) expect((await within(folder)).data.totalMatches).toBe(202);
  for (const folder of ['../outside', at('outside'), 'se']) {
    expect((await within(folder)).text).toContain('is not a folder within notes');
  }

  const list = async (args) => (await deck.call('list_documents', args)).data;
  expect(await list({})).toMatchObject({ total: 202, nextOffset: 200 });
  const rest = await list({ folder: 'sea', offset: 200 });
  expect(rest).toMatchObject({
    total: 201,
    documents: [{ path: 'notes/sea/deep/300.md', bytes: 6 }],
  });
  expect(rest.nextOffset).toBeUndefined();
});

test('neither searches nor reads what is outside, hidden or ignored', async () => {
  const hidden = [
    'secret.md',
    'notes-private/secret.md',
    'notes/.env.txt',
    'notes/.vault/secret.md',
    'notes/build/secret.md',
    'notes/draft-1.md',
    'notes/sub/local.md',
    'notes/excluded.md',
    'notes/key.pem',
  ];
  const { at, paths, read } = await library({
    ...Object.fromEntries(hidden.map((path) => [path, 'walrus'])),
    '.git/info/exclude': 'excluded.md',
    // Naming an ignored folder in the config is asking for it.
    '.gitignore': '/notes/\ndraft-*\n',
    'notes/.gitignore': '\uFEFFbuild/\r\n',
    'notes/sub/.gitignore': 'local.md\n!draft-2.md\n!build/',
    'notes/sub/draft-2.md': 'walrus',
    'notes/sub/build/kept.md': 'walrus',
  });
  symlinkSync(at('secret.md'), at('notes/link.md'));
  symlinkSync(at('notes-private'), at('notes/linked'));
  symlinkSync(at('notes/.env.txt'), at('notes/env.md'));
  symlinkSync(at('notes'), at('notes/loop'));
  expect(await paths('walrus')).toEqual(['notes/sub/build/kept.md', 'notes/sub/draft-2.md']);

  const links = ['notes/link.md', 'notes/linked/secret.md', 'notes/env.md'];
  const climbs = ['../secret.md', 'notes/../secret.md', 'notes/sub/../../secret.md', 'a\0b'];
  for (const path of [...hidden, ...hidden.map(at), ...links, ...climbs, 'notes/sub']) {
    expect((await read(path)).text).toContain('is not a document in the configured folders');
  }
  for (const path of ['sub/draft-2.md', at('notes/sub/draft-2.md'), 'loop/sub/draft-2.md']) {
    expect((await read(path)).data).toMatchObject({ path: 'notes/sub/draft-2.md' });
  }
});

test('searches files in older encodings', async () => {
  const { paths } = await library({
    'notes/a.txt': Buffer.from('A café by the sea', 'latin1'),
    'notes/gbk.txt': Buffer.from('d0d5c3fb2cb3c7cad00ad5c5c8fd2cb1b1bea90a', 'hex'),
  });
  expect(await paths('café')).toEqual(['notes/a.txt']);
  expect(await paths('北京')).toEqual(['notes/gbk.txt']);
});

test.runIf(process.platform === 'linux')('letter case counts in .gitignore', async () => {
  const { paths } = await library({
    'notes/.gitignore': Buffer.from('\uFEFFbuild\r\n', 'utf16le'),
    'notes/build/a.md': 'walrus',
    'notes/Build/a.md': 'walrus',
  });
  expect(await paths('walrus')).toEqual(['notes/Build/a.md']);
});

test.runIf(process.platform === 'linux')('file names from other systems', async () => {
  const { at, search, read } = await library({ 'notes/cafe\u0301.md': 'walrus' });
  expect((await read('notes/café.md')).data.content).toBe('walrus');
  writeFileSync(Buffer.concat([Buffer.from(at('notes/')), Buffer.from('é.md', 'latin1')]), 'orca');
  await expect.poll(async () => (await search('orca')).text).toMatch(/^INCOMPLETE.*Rename it/);
});

test('keeps namesake and nested folders apart', async () => {
  const { paths, read } = await library(
    { 'a/docs/x.md': 'walrus one', 'b/docs/x.md': 'walrus two', 'b/docs/api/y.md': 'walrus' },
    { folders: ['a/docs', 'b/docs', 'b/docs/api', 'a/docs'] },
  );
  expect(await paths('walrus')).toEqual(['api/y.md', 'docs-2/x.md', 'docs/x.md']);
  expect((await read('docs-2/x.md')).data.content).toBe('walrus two');
});
