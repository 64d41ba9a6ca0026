import type { Cell } from './cells.ts';
import { isDecimal, kindOfType } from './column-kind.ts';

/** Whether a column holds numbers, some of which may come as strings of digits. */
export const holdsNumbers = (type: string) => ['exact', 'float'].includes(kindOfType(type));

const sign = <Value>(a: Value, b: Value) => (a < b ? -1 : a > b ? 1 : 0);

/** For two numbers that are one double. */
function compareDigits(a: string, b: string) {
  if (!isDecimal(a) || !isDecimal(b)) return 0;
  const scaled = (text: string) => {
    const [whole, fraction = ''] = text.split('.');
    return BigInt(whole + fraction.padEnd(Math.max(a.length, b.length), '0'));
  };
  return sign(scaled(a), scaled(b));
}

const collator = new Intl.Collator();

/** Rows in the order of one column: numbers by their exact value, then text. NULL comes last. */
export function sortRows(rows: Cell[][], column: number, type: string, direction: 1 | -1) {
  const numeric = holdsNumbers(type);
  const keyed = rows.map((row) => {
    const cell = row[column] ?? null;
    const text = cell !== null && typeof cell === 'object' ? cell.cut : String(cell);
    const number = typeof cell === 'number' || (numeric && text.trim()) ? Number(text) : NaN;
    return { row, text, number, rank: cell === null ? 2 : Number(Number.isNaN(number)) };
  });
  keyed.sort((a, b) => {
    if (a.rank !== b.rank)
      return (a.rank - b.rank) * (a.rank === 2 || b.rank === 2 ? 1 : direction);
    if (a.rank > 0) return direction * collator.compare(a.text, b.text);
    return direction * (sign(a.number, b.number) || compareDigits(a.text, b.text));
  });
  return keyed.map(({ row }) => row);
}
