import { note } from '../notes.ts';
import { refuse } from '../refusal.ts';

const SIGN = /[$€£¥￥₹]/g;
// Not `A$5`, whose currency differs; `€1.200`, which may be 1200; or `$5m`, which is not metres.
const AMOUNT =
  /(?<![\p{L}\d.])[$€£¥￥₹](\d{1,3}(?:,\d{3})+|\d+)(?!,?\d|\.\d{3}(?!\d)|(?:\.\d*)? ?(?:[kmbt]|bn|mm)\b)/giu;

/** Stands before each amount in what `plainAmounts` returns. */
export const MONEY = '¤';

/** Reads `$1,200` as 1200, where every amount is in one currency. */
export function plainAmounts(input: string): string {
  if (input.includes(MONEY)) refuse(`Cannot read "${MONEY}". Write the amount as a plain number.`);
  const signs = [...new Set(input.match(SIGN))];
  if (signs.length === 0) return input;
  if (signs.length > 1) refuse(`Exchange rates are not known: ${signs.join(' and ')} cannot mix.`);
  note(`Amounts in ${signs.join()} were read as plain numbers.`);
  return input.replace(AMOUNT, (_, digits: string) => MONEY + digits.replaceAll(',', ''));
}
