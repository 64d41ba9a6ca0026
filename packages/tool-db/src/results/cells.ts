/** The start of a value that was too long to keep, and the size of the whole. */
export interface CutCell {
  cut: string;
  bytes: number;
}

/** One value. Whatever a JSON number cannot hold exactly is a string, as the database prints it. */
export type Cell = string | number | boolean | null | CutCell;

/** Whether only the start of this value is here. */
export const isCut = (cell: Cell): cell is CutCell => typeof cell === 'object' && cell !== null;

/** The first `chars` characters of a value of `bytes` bytes. */
export function cutCell(text: string, chars: number, bytes = Buffer.byteLength(text)): CutCell {
  const start = text.slice(0, chars).replace(/[\uD800-\uDBFF]$/, '');
  // A copy, because a slice would keep the whole value in memory.
  return { cut: Buffer.from(start).toString(), bytes };
}

/** Text, cut if it is longer than `chars`. */
export const textCell = (text: string, chars: number): Cell =>
  text.length > chars ? cutCell(text, chars) : text;

/** Bytes as `0x…`, cut if that is longer than `chars`. */
export function binaryCell(data: Uint8Array, chars: number): Cell {
  const kept = data.subarray(0, (chars - 2) / 2);
  const hex = `0x${Buffer.from(kept).toString('hex')}`;
  return kept.length < data.length ? { cut: hex, bytes: data.length } : hex;
}

/** An integer: a number if that is exact, else its digits. */
export function integerCell(digits: string | bigint): Cell {
  const value = Number(digits);
  return Number.isSafeInteger(value) ? value : String(digits);
}

/** A float. Those that JSON cannot write are named. */
export function floatCell(value: number): Cell {
  if (Object.is(value, -0)) return '-0';
  return Number.isFinite(value) ? value : String(value);
}

/** The shortest decimal that is this 32-bit float: 0.1, not 0.10000000149011612. */
export function shortFloat(value: number): number {
  for (let digits = 1; digits < 10; digits++) {
    const short = Number(value.toPrecision(digits));
    if (Math.fround(short) === value) return short;
  }
  return value;
}
