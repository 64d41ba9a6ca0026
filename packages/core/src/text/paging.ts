const BREAKS = ['\n\n', '\n', '。', '. ', ' '];

/** A stretch of a longer text. Positions count UTF-16 code units. */
export interface TextPage {
  content: string;
  start: number;
  end: number;
  /** Where the next page starts. Absent on the last one. */
  next?: number;
}

/** Moves a position that is inside a surrogate pair to the pair's start. */
export const characterStart = (text: string, at: number) =>
  (text.codePointAt(at - 1) ?? 0) > 0xffff ? at - 1 : at;

function breakBefore(text: string, start: number, limit: number): number {
  const middle = (start + limit) >> 1;
  const half = text.slice(middle, limit);
  for (const mark of BREAKS) {
    const at = half.lastIndexOf(mark);
    if (at >= 0) return middle + at + mark.length;
  }
  return characterStart(text, limit);
}

/**
 * At most `size` characters from `offset` on. The page ends at the best paragraph, line, sentence
 * or word break in its second half, and never inside a character.
 */
export function textPage(text: string, offset: number, size: number): TextPage {
  const start = characterStart(text, offset);
  const last = start + size >= text.length;
  const end = last ? text.length : breakBefore(text, start, start + size);
  return { content: text.slice(start, end), start, end, next: last ? undefined : end };
}
