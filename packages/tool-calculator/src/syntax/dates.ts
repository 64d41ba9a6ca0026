import { refuse } from '../refusal.ts';

const TRIPLE = /(?<![\w.$€£¥₹]|\de[-+])(?=(\d{1,4})([-/.])(\d\d?)\2(\d{1,4})(?!\d|\.\d))/g;
const MONTH =
  '(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|' +
  'sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)';
const IN_WORDS = new RegExp(
  String.raw`\b${MONTH}\.?[-/ ]?\d|\d(?:st|nd|rd|th)?(?:\. | of |[-/ ])?${MONTH}(?![a-z(])|` +
    String.raw`\b(?:today|tomorrow|yesterday|now)\b|\bdate(?:dif+)?\(|\d[年月]`,
  'i',
);
/** `03/2027`, `2027-03` and `03/15`: nobody pads a number that is to be divided or subtracted. */
const PADDED_PAIR = /(?<![\w.,:]|\de[-+])(?:0[1-9][-/]\d\d|(?:\d{4}-|\d\d\/)0[1-9](?![\d.]))/;
const COMPACT = String.raw`(?:19|20)\d\d(?:0[1-9]|1[0-2])(?:0[1-9]|[12]\d|3[01])`;
const COMPACT_DIFFERENCE = new RegExp(String.raw`(?<![\d.])${COMPACT} ?- ?${COMPACT}(?![\d.])`);

/** One `5 pm` may be picometres. */
const TIMES_OF_DAY = /\d ?am\b|(?<![\d.])1?\d ?pm ?(?:-|to) ?1?\d ?pm\b/i;

const isMonthAndDay = (month: number, day: number) =>
  month >= 1 && month <= 12 && day >= 1 && day <= 31;

/** Round numbers far from the present are amounts, as in `1200/12/4` and `1500-10-5`. */
const isYear = (n: number) =>
  (n >= 1900 && n <= 2100) || (n > 1400 && n < 2200 && n % 10 !== 0) || n === 9999;

/** Whether three numbers with one sign between them are a date, or may be one. */
function judge(match: RegExpExecArray): 'date' | 'maybe' | undefined {
  const [, first = '', sign = '', second = '', third = ''] = match;
  const [a, b, c] = [Number(first), Number(second), Number(third)];
  const isPlain = sign !== '.' && ![first, second, third].some((part) => part.startsWith('0'));
  if (first.length === 4) {
    return isMonthAndDay(b, c) && (isYear(a) || !isPlain) ? 'date' : undefined;
  }
  if (first.length === 3 || !(isMonthAndDay(a, b) || isMonthAndDay(b, a))) return undefined;
  if (third.length === 4) return isYear(c) || !isPlain ? 'date' : undefined;
  const isInChain = match.input[match.index - 1] === sign;
  if (third.length !== 2 || isInChain) return undefined;
  // With a year of two digits, `24/2/12` and `30-10-15` work out as sums do, and `3/15/27` does not.
  const worksOut = sign === '/' ? b > 1 && a % b === 0 && (100 * a) % (b * c) === 0 : a >= b + c;
  return isPlain && worksOut ? 'maybe' : 'date';
}

/** Refuses input that holds a date, which would otherwise be divided or subtracted. */
export function refuseDates(input: string): void {
  const verdicts = Array.from(input.matchAll(TRIPLE), judge).filter(Boolean);
  const isInDigits =
    verdicts.includes('date') ||
    verdicts.length > (/\d ?(?:day|week|month|year)/.test(input) ? 0 : 1) ||
    PADDED_PAIR.test(input) ||
    COMPACT_DIFFERENCE.test(input);
  // Where something is defined, `jan` and `now` may be variables.
  if (!isInDigits && (input.includes('=') || !(IN_WORDS.test(input) || TIMES_OF_DAY.test(input))))
    return;
  refuse(
    'That looks like a date or a time of day. Use the tool calculate_date.' +
      (isInDigits ? ' If it is arithmetic, put its numbers in brackets: (3)/(15)/(2027).' : ''),
  );
}
