import { literal } from '../names.ts';

/** One way to read a column of text. */
export interface Reading {
  kind: 'number' | 'date' | 'time' | 'boolean';
  /** Matches a whole value. It is run by JavaScript and by DuckDB, so it keeps to what both know. */
  pattern: string;
  /** SQL for the value, or NULL if there is none. For a number, that is its text in plain form. */
  value(column: string): string;
  /** A habit of writing, which another reading of the same text may contradict. */
  convention?: 'a decimal point' | 'a decimal comma' | 'the day first' | 'the month first';
  /** What a caller should know if this reading is used. */
  note?: string;
}

/** What people and programs write for "no value". In a column of text, these stay text. */
export const MISSING = `NA N/A n/a na NULL null Null None none NaN nan \\N - -- – — . .. ... … ?
  #N/A #DIV/0! #VALUE! #REF! #NAME? #NUM! #NULL! #SPILL! #CALC!`.split(/\s+/);

// A leading zero marks a code, and a plus before many digits a telephone number.
const WHOLE = '(?:0|[1-9]\\d*)';
const EXPONENT = '[eE][-+]\\d{1,3}';

const INTEGER: Reading = { kind: 'number', pattern: `-?${WHOLE}`, value: (column) => column };

/** Numbers as programs write them. */
export const PLAIN_NUMBER: Reading = {
  kind: 'number',
  pattern: `-?(?:${WHOLE}(?:${EXPONENT})?|${WHOLE}?\\.\\d+(?:[eE][-+]?\\d{1,3})?)`,
  value: (column) => column,
  convention: 'a decimal point',
};

const UNIT =
  /^[-−+(]?(?:([A-Z]{0,2}\p{Sc})|([A-Z]{3})\s)|\d(?:\s?([%\p{Sc}元円]|°[CF])|\s(\p{L}{1,4}))\)?$/u;

/** Numbers as people write them: in groups of thousands, in brackets, or with one unit throughout. */
function formattedNumber(mark: '.' | ',', unit: string | undefined): Reading {
  const group = `[${mark === '.' ? ',' : '.'}'’ \u00a0\u202f]`;
  const lakhs = mark === '.' ? '|[1-9]\\d?(?:,\\d\\d)+,\\d{3}' : '';
  const fraction = `(?:[${mark}]\\d+(?:${EXPONENT})?)?`;
  const digits = `(?:${WHOLE}|[1-9]\\d{0,2}(?:${group}\\d{3})+${lakhs})${fraction}`;
  const gap = '[ \u00a0\u202f]?';
  const symbol = unit?.replace('$', '[$]');
  const [before, after] = symbol ? [`(?:${symbol}${gap} *)?`, `(?:${gap}${symbol})?`] : ['', ''];
  const signed = `[-−]?${digits}|${digits}-|\\(${digits}\\)|\\+(?:0|[1-9]\\d{0,5})${fraction}`;
  // A spreadsheet's accounting format pads after the currency, and writes zero as a dash.
  const zero = symbol ? `|${symbol} *-|- *${symbol}` : '';
  return {
    kind: 'number',
    pattern: `${before}(?:${signed})${after}|[-−]${before}${digits}|\\(${before}${digits}${after}\\)${zero}`,
    value(column) {
      const bare = unit ? `replace(${column}, ${literal(unit)}, '')` : column;
      const sign = `CASE WHEN regexp_matches(${column}, '(^|[^eE])[-−(]') THEN '-' ELSE '' END`;
      const kept = `regexp_replace(${bare}, '([eE][-+])|[^0-9${mark}]', '\\1', 'g')`;
      const plain = `(${sign} || replace(${kept}, ',', '.'))`;
      return symbol ? `regexp_replace(${plain}, '^-$', '0')` : plain;
    },
    convention: mark === '.' ? 'a decimal point' : 'a decimal comma',
    note: unit && `is in ${unit}`,
  };
}

const cast = (kind: Reading['kind'], type: string, pattern: string): Reading => ({
  kind,
  pattern,
  value: (column) => `try_cast(${column} AS ${type})`,
});

export const BOOLEAN = cast('boolean', 'BOOLEAN', 'true|false|True|False|TRUE|FALSE');

/** For a column that a database declared as a float. No file's column is read as one. */
export const FLOAT = cast('number', 'DOUBLE', '.+');

const ISO_DATE = '\\d{4}-\\d\\d-\\d\\d';
const isoTime = (decimals: number) => `[ T]\\d\\d:\\d\\d(?::\\d\\d(?:\\.\\d{1,${decimals}})?)?`;
const CLOCK = '(?:,? \\d\\d?:\\d\\d(?::\\d\\d)?(?: ?[AaPp][Mm])?)?';
const CLOCK_FORMATS = ['', ' %H:%M', ' %H:%M:%S', ' %I:%M %p', ' %I:%M:%S %p'];

const WEEKDAY = '(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]{0,6},? ';
const ORDINAL = '(?:st|nd|rd|th)';
/** What strptime does not read, beside the part of it to keep. */
const EXTRA_LETTERS = `^${WEEKDAY}|(\\d)${ORDINAL}|(Sep)t\\b`;

/** A spelling of dates, without and with a time. In `formats`, a space stands for any separator. */
function spelledDates(pattern: string, formats: string[], more: Partial<Reading> = {}): Reading[] {
  const named = formats.some((format) => format.includes('%b'));
  const parse = (column: string, clocks: string[]) => {
    const all = formats.flatMap((format) => clocks.map((clock) => literal(format + clock)));
    const plain = named
      ? `regexp_replace(${column}, ${literal(EXTRA_LETTERS)}, '\\1\\2', 'gi')`
      : column;
    const spaced = `regexp_replace(${plain}, '(\\d)([AaPp][Mm])$', '\\1 \\2')`;
    return `try_strptime(trim(regexp_replace(${spaced}, '[-/., 年月日]+', ' ', 'g')), [${all.join()}])`;
  };
  return [
    { kind: 'date', pattern, value: (column) => `${parse(column, [''])}::DATE`, ...more },
    {
      kind: 'date',
      pattern: `(?:${pattern})${CLOCK}`,
      value: (column) => parse(column, CLOCK_FORMATS),
      ...more,
    },
  ];
}

const [DAY, YEAR, MONTH_NAME] = ['\\d\\d?', '[12]\\d{3}', '[A-Za-z]{3,9}\\.?'];
const DAY_FIRST = { convention: 'the day first' } as const;
const MONTH_FIRST = { convention: 'the month first' } as const;
const SHORT_YEAR = { note: 'ends in two-digit years, read as 1969 to 2068' };

/** Dates and times as programs write them, the narrowest type first. */
export const ISO_DATES = [
  cast('date', 'DATE', ISO_DATE),
  cast('date', 'TIMESTAMP', `${ISO_DATE}(?:${isoTime(6)})?`),
  cast('date', 'TIMESTAMP_NS', `${ISO_DATE}(?:${isoTime(9)})?`),
  cast('date', 'TIMESTAMPTZ', `${ISO_DATE}${isoTime(6)}(?:Z| UTC|[-+]\\d\\d(?::?\\d\\d)?)`),
];

/** Dates and times, the commonest spellings first. */
export const DATES: Reading[] = [
  ...ISO_DATES,
  ...spelledDates(`${YEAR}[-/.年]${DAY}[-/.月]${DAY}日?`, ['%Y %m %d']),
  ...spelledDates(`${DAY}[-/.]${DAY}[-/.]${YEAR}`, ['%d %m %Y'], DAY_FIRST),
  // No country writes the month first with points.
  ...spelledDates(`${DAY}[-/]${DAY}[-/]${YEAR}`, ['%m %d %Y'], MONTH_FIRST),
  ...spelledDates(`(?:${DAY}/${DAY}/|\\d\\d\\.\\d\\d\\.)\\d\\d`, ['%d %m %y'], {
    ...DAY_FIRST,
    ...SHORT_YEAR,
  }),
  ...spelledDates(`${DAY}/${DAY}/\\d\\d`, ['%m %d %y'], { ...MONTH_FIRST, ...SHORT_YEAR }),
  ...spelledDates(`(?:${WEEKDAY})?${DAY}${ORDINAL}?[- ]${MONTH_NAME},?[- ]${YEAR}`, [
    '%d %b %Y',
    '%d %B %Y',
  ]),
  ...spelledDates(`${DAY}[- ]${MONTH_NAME}[- ]\\d\\d`, ['%d %b %y'], SHORT_YEAR),
  ...spelledDates(`(?:${WEEKDAY})?${MONTH_NAME} ${DAY}${ORDINAL}?,? ${YEAR}`, [
    '%b %d %Y',
    '%B %d %Y',
  ]),
  // As text, April would sort before January.
  ...spelledDates(`${MONTH_NAME}[- ]${YEAR}`, ['%b %Y', '%B %Y'], {
    note: 'holds months, each read as its first day',
  }),
];

/** Every reading of a column that begins with `sample`. Of those that fit, the first is used. */
export function readingsFor(sample: readonly string[]): Reading[] {
  const unit = sample.map((text) => UNIT.exec(text)?.slice(1).join('')).find(Boolean);
  return [
    INTEGER,
    PLAIN_NUMBER,
    formattedNumber('.', unit),
    formattedNumber(',', unit),
    ...DATES,
    // Without seconds, 3:45 may as well be a duration or a score.
    cast('time', 'TIME', '\\d\\d?:\\d\\d:\\d\\d(?:\\.\\d{1,6})?'),
    BOOLEAN,
  ];
}

/** Those of `values` that have the reading's form. */
export function matching({ pattern }: Reading, values: readonly string[]): string[] {
  const whole = new RegExp(`^(?:${pattern})$`);
  return values.filter((value) => whole.test(value));
}

/** Notes on the types that numbers get when no decimal can hold them. */
export const INEXACT: Partial<Record<string, string>> = {
  DOUBLE: 'is rounded to floats, as its numbers span over 38 digits',
  VARCHAR: 'is text, as its numbers have over 38 digits',
};

/** The type for numbers with so many digits before and after the point. */
export function typeForDigits(digits: number, scale: number): string {
  if (digits + scale > 38) return scale > 0 ? 'DOUBLE' : 'VARCHAR';
  if (digits <= 18 && scale === 0) return 'BIGINT';
  // The narrow type is faster, but a product of two overflows it unless their scales are small.
  return `DECIMAL(${digits + scale <= 18 && scale <= 4 ? 18 : 38}, ${scale})`;
}
