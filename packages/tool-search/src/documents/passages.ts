import { textPage } from '@plugdeck/core';
import { fenceTracker } from '../fences.ts';
import { oneLine } from '../one-line.ts';
import type { Passage } from './jobs.ts';

const PASSAGE_CHARACTERS = 1200;
const HEADING = /^ {0,3}(#{1,6})[ \t]+(\S.*)/;
const UNDERLINE = /^(?:=+|-{2,})[ \t]*$/;
const FRONT_MATTER = /^---[ \t]*\n[^]{0,10000}?\n---[ \t]*(?:\n|$)/;

interface Section {
  start: number;
  heading: string;
}

const plainTitle = (title: string) =>
  oneLine(title, 300)
    .replace(/ #+$| \{#[\w-]+\}$/, '')
    .replace(/\[([^\]]*)\]\([^)]*\)/g, '$1')
    .slice(0, 120);

function markdownSections(text: string): Section[] {
  const frontMatter = FRONT_MATTER.exec(text)?.[0] ?? '';
  const title = /^title:(.*)/m.exec(frontMatter)?.[1] ?? '';
  // Index 0 holds the document's title; the others, the open heading of each level.
  const trail = [plainTitle(title.trim().replace(/^(["'])(.*)\1$/, '$2'))];
  const sections = [{ start: 0, heading: trail.join('') }];
  const open = (start: number, level: number, title: string) => {
    trail.length = level;
    trail.push(plainTitle(title));
    sections.push({ start, heading: [...new Set(trail)].filter(Boolean).join(' > ') });
  };
  const isFenced = fenceTracker();
  let paragraph: { start: number; line: string } | undefined;
  let afterBreak = true;
  let start = frontMatter.length;
  for (const line of text.slice(start).split('\n')) {
    const isCode = isFenced(line);
    const [, hashes, title = ''] = (!isCode && HEADING.exec(line)) || [];
    if (hashes) open(start, hashes.length, title);
    else if (paragraph && UNDERLINE.test(line)) {
      open(paragraph.start, line.startsWith('=') ? 1 : 2, paragraph.line);
    }
    const isProse = !isCode && !hashes && /^[^\s>|*+=-]/.test(line);
    paragraph = afterBreak && isProse ? { start, line } : undefined;
    afterBreak = line.trim() === '' || hashes !== undefined;
    start += line.length + 1;
  }
  return sections;
}

/** Cuts a document at its headings, and long sections at their paragraphs. */
export function* passagesOf(text: string, hasHeadings: boolean): Generator<Passage> {
  const sections = hasHeadings ? markdownSections(text) : [{ start: 0, heading: '' }];
  let line = 1;
  let nextBreak = text.indexOf('\n');
  let start = 0;
  for (const [index, section] of sections.entries()) {
    const end = sections[index + 1]?.start ?? text.length;
    // A heading with little or nothing under it is no answer by itself, so it joins the next.
    const bare = end - start < 200 && /^\s*(?:#.*\s*)?$/.test(text.slice(section.start, end));
    if (bare && end < text.length) continue;
    while (start < end) {
      const stop = textPage(text.slice(0, end), start, PASSAGE_CHARACTERS).end;
      const piece = text.slice(start, stop).trimEnd();
      const blank = /^\n*/.exec(piece)?.[0].length ?? 0;
      const offset = start + blank;
      for (; nextBreak >= 0 && nextBreak < offset; line++) {
        nextBreak = text.indexOf('\n', nextBreak + 1);
      }
      if (piece) yield { heading: section.heading, line, offset, text: piece.slice(blank) };
      start = stop;
    }
  }
}
