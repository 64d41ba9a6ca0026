/** The line break that a text uses. */
export const lineBreakOf = (text: string) => (text.includes('\r\n') ? '\r\n' : '\n');

/** Replaces a range of a text. */
export const splice = (text: string, start: number, end: number, insert = '') =>
  text.slice(0, start) + insert + text.slice(end);

/** Removes a range, and with it the line that would be left blank. */
export function cut(text: string, start: number, end: number): string {
  const lineStart = start === 0 ? 0 : text.lastIndexOf('\n', start - 1) + 1;
  const lineEnd = text.indexOf('\n', end) + 1 || text.length;
  const alone = (text.slice(lineStart, start) + text.slice(end, lineEnd)).trim() === '';
  return alone ? splice(text, lineStart, lineEnd) : splice(text, start, end);
}
