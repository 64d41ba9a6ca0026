import { ToolError } from '@plugdeck/core';

/** In the order of Temporal's `dayOfWeek`. */
export const WEEKDAYS = 'Monday Tuesday Wednesday Thursday Friday Saturday Sunday'.split(' ');
const MONTHS =
  'January February March April May June July August September October November December'.split(
    ' ',
  );

/** A pattern for the names, and for each cut to three letters or more: `Sep`, `Sept.`, `Thurs`. */
const anyOf = (names: string[]) =>
  String.raw`(?:${names.map((name) => name.slice(0, 3)).join('|')})[a-z]{0,6}\.?`;
const numberIn = (names: string[], word: string) =>
  names.findIndex((name) => name.toLowerCase().startsWith(word.toLowerCase().replace('.', ''))) + 1;

const YEAR = String.raw`(?<year>\d{4})`;
const MONTH = `(?<month>${anyOf(MONTHS)})`;
const DAY = String.raw`(?<day>\d\d?)(?:st|nd|rd|th)?`;
const FORMS = [
  String.raw`${YEAR}[-/.年] ?(?<month>\d\d?)[-/.月] ?${DAY}日?`,
  String.raw`${YEAR}(?<month>\d\d)(?<day>\d\d)`,
  `${YEAR}[-/ ]${MONTH}[-/ ]${DAY}`,
  `${MONTH}[-/ ]${DAY}(?:, ?|[-/ ])${YEAR}`,
  String.raw`${DAY}(?:\. | of |[-/ ])?${MONTH}(?:, |[-/ ])?${YEAR}`,
  String.raw`(?<first>\d\d?)[-/.] ?(?<second>\d\d?)[-/.] ?${YEAR}`,
];
const DATE = new RegExp(
  `^(?:(?<weekday>${anyOf(WEEKDAYS)}),? )?(?:${FORMS.join('|')})(?:$|T|,? (?:at )?)`,
  'i',
);

function existing(year: number, month: number, day: number) {
  try {
    return [new Temporal.PlainDate(year, month, day)];
  } catch {
    return [];
  }
}

const spelled = (date: Temporal.PlainDate) =>
  `${date.toString()} (${date.day} ${MONTHS[date.month - 1]})`;

/** Reads the date that `text` begins with, if any, and gives what follows it. */
export function takeDate(text: string): { date?: Temporal.PlainDate; rest: string } {
  const match = DATE.exec(text);
  if (!match?.groups) return { rest: text };
  const { weekday, year, month, day, first, second } = match.groups;
  const orders = month
    ? [[Number(month) || numberIn(MONTHS, month), day]]
    : [
        [first, second],
        [second, first],
      ];
  const [date, other] = orders.flatMap(([m, d]) => existing(Number(year), Number(m), Number(d)));
  if (!date) throw new ToolError(`Cannot read "${text}": that date does not exist.`);
  if (other && !other.equals(date)) {
    throw new ToolError(
      `"${text}" could be ${spelled(date)} or ${spelled(other)}. Pass the one that you mean.`,
    );
  }
  if (weekday && numberIn(WEEKDAYS, weekday) !== date.dayOfWeek) {
    throw new ToolError(
      `${date.toString()} is a ${WEEKDAYS[date.dayOfWeek - 1]}, not "${weekday}". Check the date.`,
    );
  }
  return { date, rest: text.slice(match[0].length) };
}
