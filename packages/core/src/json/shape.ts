/** What JSON text holds, found before any of it is built. */
export interface Shape {
  depth: number;
  /** Values at every level. An empty array or object counts twice, and an inexact number four times. */
  values: number;
  /** The keys of its largest object. */
  keys: number;
  /** Whether a number would be written differently after becoming a double. */
  inexact: boolean;
}

const [QUOTE, BACKSLASH, COMMA, COLON, MINUS, ZERO, NINE] = [34, 92, 44, 58, 45, 48, 57];
const [OPEN_ARRAY, CLOSE_ARRAY, OPEN_OBJECT, CLOSE_OBJECT] = [91, 93, 123, 125];
// Keeping a number's text takes about as long as handling this many other values.
const INEXACT_WEIGHT = 4;
const NUMBER = /[-+\d.e]+/iy;

/** Whether a double prints as this same text. */
export const printsAlike = (literal: string) => String(Number(literal)) === literal;

function endOfString(text: string, start: number) {
  for (let end = start; (end = text.indexOf('"', end + 1)) !== -1;) {
    let before = end - 1;
    while (text.charCodeAt(before) === BACKSLASH) before--;
    if ((end - before) % 2 === 1) return end;
  }
  return text.length;
}

/**
 * Measures JSON text in one pass, which takes a fraction of parsing's time and none of its memory.
 * It stops once there are over `mostValues`.
 */
export function shapeOf(text: string, mostValues = Infinity): Shape {
  const shape = { depth: 0, values: 1, keys: 0, inexact: false };
  const outer: number[] = [];
  let keys = 0;
  for (let at = 0; at < text.length && shape.values <= mostValues; at++) {
    const code = text.charCodeAt(at);
    if (code === QUOTE) at = endOfString(text, at);
    else if (code === COMMA) shape.values++;
    else if (code === COLON) shape.keys = Math.max(shape.keys, ++keys);
    else if (code === OPEN_ARRAY || code === OPEN_OBJECT) {
      shape.values++;
      shape.depth = Math.max(shape.depth, outer.push(keys));
      keys = 0;
    } else if (code === CLOSE_ARRAY || code === CLOSE_OBJECT) keys = outer.pop() ?? 0;
    else if (code === MINUS || (code >= ZERO && code <= NINE)) {
      NUMBER.lastIndex = at;
      NUMBER.test(text);
      if (!printsAlike(text.slice(at, NUMBER.lastIndex))) {
        shape.inexact = true;
        shape.values += INEXACT_WEIGHT - 1;
      }
      at = NUMBER.lastIndex - 1;
    }
  }
  return shape;
}
