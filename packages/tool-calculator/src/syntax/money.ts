import { note } from '../notes.ts';
import { refuse } from '../refusal.ts';

const SIGN = /[$€£¥￥₹]/g;
const DIGITS = String.raw`\d{1,3}(?:,\d{3})+|\d\d?(?:,\d\d){1,9},\d{3}|\d+`;
// Not `A$5`, whose currency differs, or `€1.200`, which may be 1200.
const AMOUNT = new RegExp(
  String.raw`(?<![\p{L}\d.])[$€£¥￥₹] ?(-?)(0?(?=\.\d)|(?:${DIGITS})(?!,?\d|\.\d{3}(?![\de])))`,
  'gu',
);
const SUFFIXED = /(?<![\w.])((?:[$€£¥￥₹]-?)?)(\d[\d,]{0,30}(?:\.\d+)?)( ?)([a-z]+)(?![\w(^])/gi;

/** Powers of ten, as finance abbreviates them. */
const SCALES = new Map(
  Object.entries({
    k: 3,
    lakh: 5,
    lakhs: 5,
    m: 6,
    mm: 6,
    mn: 6,
    mln: 6,
    cr: 7,
    crore: 7,
    crores: 7,
    b: 9,
    bn: 9,
    t: 12,
    tn: 12,
    trn: 12,
  }),
);
const DATA_UNIT = /(?<![a-z])(?:[kKMGTP]i?(?:B|bps)|[a-zA-Z]{0,4}(?:bit|byte)s?)\b/;

/** Stands before each amount in what `plainAmounts` returns. */
export const MONEY = '¤';

/** Beside money, `2M`, `500K` and `3B` are counts, and no molars, kelvins or bytes. */
function plainScales(input: string): string {
  const defined = new Set(input.match(/\b\w+(?= ?=)|(?<=[(,] ?)\w+(?= ?[,)])/g));
  const [hasUnitPrice, hasData] = [/\/ ?[a-z]/i.test(input), DATA_UNIT.test(input)];
  return input.replace(
    SUFFIXED,
    (text, sign: string, digits: string, gap: string, word: string) => {
      const power = SCALES.get(word.toLowerCase());
      const isOther = defined.has(word) || (word === 'B' && hasData);
      if (!power || (isOther && !sign)) return text;
      if (/^(?:mm?|t)$/.test(word) && (!sign || gap)) {
        if (hasUnitPrice && !sign) return text;
        refuse(
          `Beside money, "${text}" could be a count or a measure. Write million, trillion, months, meters or tonnes.`,
        );
      }
      return `${sign}${digits}e${power}`;
    },
  );
}

/** Reads `$1,200` as 1200 and `$5k` as 5000, where every amount is in one currency. */
export function plainAmounts(input: string): string {
  if (input.includes(MONEY)) refuse(`Cannot read "${MONEY}". Write the amount as a plain number.`);
  const signs = [...new Set(input.match(SIGN))];
  if (signs.length === 0) return input;
  if (signs.length > 1) refuse(`Exchange rates are not known: ${signs.join(' and ')} cannot mix.`);
  note(`Amounts in ${signs.join()} were read as plain numbers.`);
  return plainScales(input).replace(
    AMOUNT,
    (_, minus: string, digits: string) => minus + MONEY + digits.replaceAll(',', ''),
  );
}

/** Writes `bps` as `bp` where it means basis points, and not bits a second. */
export function plainBasisPoints(input: string): string {
  const BPS = /(?<![a-z_])bps\b/gi;
  if (!BPS.test(input) || /\bbps ?=|\d ?B\b/.test(input) || DATA_UNIT.test(input)) return input;
  // Few links are slower than 1000 bps, and few rates move by more.
  const isLarge = /\d(?:,?\d{3}|e\d+) ?bps/i.test(input);
  const isRate = /%|pct\b|bps of\b|(?:to|in) bps\b/i.test(input);
  if (input.includes(MONEY) || (isRate && !isLarge)) return input.replace(BPS, 'bp');
  if (isLarge || /(?<![a-z])(?:s|sec|second|min|minute|h|hr|hour)s?\b/.test(input.replace(BPS, '')))
    return input;
  return refuse('"bps" could be basis points or bits a second. Write bp or bit/s.');
}
