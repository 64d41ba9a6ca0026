import { note } from '../notes.ts';
import { refuse } from '../refusal.ts';

// In threes, or in the Indian way: 12,34,567.
const GROUPED = /^(?:[1-9]\d{0,2}(?:,\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3})(?:\.\d*)?(?:e[+-]?\d+)?$/i;

// `round(2,500)` is a whole call on either reading.
const SECOND_OPTIONAL = /^(?:round|floor|ceil|ceiling|trunc|fix|log)$/i;

/** Takes the commas out of `1,234.5`. Only a point marks decimals, so `1,5` is refused. */
export function ungroup(text: string): string {
  if (!GROUPED.test(text)) {
    refuse(`Cannot read "${text.slice(0, 40)}". Write decimals with a point, and lists in [ ].`);
  }
  if (/^\d+,\d+$/.test(text)) note('A comma in a number groups thousands. Decimals take a point.');
  return text.replaceAll(',', '');
}

/** Between brackets a comma separates, but `sum(1,000, 2,500)` was not meant that way. */
export function separatorCheck(input: string) {
  const spacesLists = /\d, +\d/.test(input);
  const mixesSpacing = /\d, +[\d.]+,\d/.test(input);
  return (text: string, callee: string): void => {
    const looksGrouped = /(?<![\d.])[1-9]\d{0,2},\d{3}(?!\d)/.test(text);
    const looksDecimal = mixesSpacing && /^[\d.]+,[\d.]+$/.test(text);
    if (
      /,0\d/.test(text) ||
      looksDecimal ||
      (looksGrouped && (spacesLists || SECOND_OPTIONAL.test(callee)))
    ) {
      refuse(
        `"${text.slice(0, 40)}" could be one number or several. ` +
          'Leave commas out of numbers, and put a space after each comma between values.',
      );
    }
    if (looksGrouped) note('Between brackets, each comma separates two values.');
  };
}
