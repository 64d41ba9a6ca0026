const BREAKS = ['\n\n', '\n', '。', '. ', ' '];

/** Where to end a piece that starts at `start`: the best break in its second half, up to `limit`. */
export function breakBefore(text: string, start: number, limit: number): number {
  if (limit >= text.length) return text.length;
  const middle = (start + limit) >> 1;
  const half = text.slice(middle, limit);
  for (const mark of BREAKS) {
    const at = half.lastIndexOf(mark);
    if (at >= 0) return middle + at + mark.length;
  }
  const splitsPair = (text.codePointAt(limit - 1) ?? 0) > 0xffff;
  return splitsPair ? limit - 1 : limit;
}

/** `text` on one line without control characters, shortened to about `length`. */
export function oneLine(text: string, length: number): string {
  const line = text.replace(/[\s\p{Cc}]+/gu, ' ').trim();
  const end = breakBefore(line, 0, length);
  return end < line.length ? `${line.slice(0, end).trimEnd()}…` : line;
}
