import { note } from '../notes.js';
import { refuse } from '../refusal.js';

// In threes, or in the Indian way: 12,34,567.
const GROUPED = /^(?:[1-9]\d{0,2}(?:,\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3})(?:\.\d*)?(?:e[+-]?\d+)?$/i;

/** Reads commas between digits, going by how the rest of `input` uses commas and points. */
export function commaStyle(input: string) {
  // A second comma or a decimal point, in any number, shows that commas are not decimal.
  const groups = /\d,\d{3}[,.]\d|\.(?:\d\d?|\d{4,})(?![\d,])|(?<!\d)0\.\d/.test(input);
  const spacesLists = /\d, +\d/.test(input);
  const mixesSpacing = /\d, +[\d.]+,\d/.test(input);
  return {
    /** Takes the commas out of `1,234.5`, unless they could be decimal commas. */
    ungroup(text: string): string {
      const plain = text.replaceAll(',', '');
      if (!GROUPED.test(text)) {
        refuse(
          `Cannot read "${text.slice(0, 40)}". Write decimals with a point, and lists in [ ].`,
        );
      }
      if (groups || /[,.].*[,.]/.test(text)) return plain;
      return refuse(
        `"${text}" could mean ${plain} or ${text.replace(',', '.')}. Write one of those.`,
      );
    },

    /** Between brackets a comma separates, but `sum(1,000, 2,500)` was not meant that way. */
    checkSeparators(text: string): void {
      const looksGrouped = /(?<![\d.])[1-9]\d{0,2},\d{3}(?!\d)/.test(text);
      const looksDecimal = mixesSpacing && /^[\d.]+,[\d.]+$/.test(text);
      if (/,0\d/.test(text) || looksDecimal || (looksGrouped && spacesLists)) {
        refuse(
          `"${text.slice(0, 40)}" could be one number or several. ` +
            'Leave commas out of numbers, and put a space after each comma between values.',
        );
      }
      if (looksGrouped) note('Between brackets, each comma separates two values.');
    },
  };
}
