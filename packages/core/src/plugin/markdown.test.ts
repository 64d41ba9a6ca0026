import { expect, it } from 'vitest';
import { escapeMarkdown, fenced, markdownTable } from './markdown.ts';

it('fences code with more backticks than it holds', () => {
  expect(fenced('a\n````\nb', 'md\n```')).toBe('`````md-\na\n````\nb\n`````');
});

it('keeps a cell one cell', () => {
  const cell = escapeMarkdown('a|b\r\n*c* <i> snake_case _d_ R&D &amp;');
  expect(markdownTable(['h'], [[cell]])).toBe(
    '|h|\n|-|\n|a\\|b<br>\\*c\\* \\<i> snake_case \\_d\\_ R&D \\&amp;|',
  );
});
