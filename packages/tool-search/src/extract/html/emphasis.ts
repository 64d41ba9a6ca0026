import { fenced } from '@plugdeck/core';

const MARKS = ['**', '*', '~~', '`'] as const;
/** A Markdown mark that opens and closes with the same signs. */
export type Mark = (typeof MARKS)[number];

// Until a paragraph ends, noncharacters stand for the marks: an opening and a closing one for each.
const FIRST = 0xfdd0;
const PLACEHOLDER = /[\ufdd0-\ufdd7]/g;
const SEAM = /\ufdd1\ufdd0|\ufdd3\ufdd2|\ufdd5\ufdd4|\ufdd7\ufdd6/g;

/** The placeholders to put around marked text. */
export const pairOf = (mark: Mark) =>
  [0, 1].map((side) => String.fromCharCode(FIRST + MARKS.indexOf(mark) * 2 + side));

/** A paragraph with its marks spelt out. Neighbours are joined, since `*d**e*` is not two italics. */
export function spellMarks(paragraph: string): string {
  // Removing one seam can bring the marks within it together.
  const joined = MARKS.reduce((text) => text.replace(SEAM, ''), paragraph);
  return joined.replace(PLACEHOLDER, (sign) => MARKS[(sign.charCodeAt(0) - FIRST) >> 1] ?? '');
}

/** Code within a line, between more backticks than it holds in a row. */
export function codeSpan(source: string): string {
  const code = source.replace(/\n$/, '').replace(/\s+/g, ' ');
  if (!code.includes('`')) return code.trim() ? pairOf('`').join(code) : code;
  const marks = fenced(code).split('\n', 1).join('');
  return `${marks} ${code} ${marks}`;
}
