import { ToolError } from '@plugdeck/core';

/** One thing to add to a date: a duration, or a count of business days. */
export type Step = Temporal.Duration | number;

const UNITS: [spelling: RegExp, field: string, size: number][] = [
  [/^(?:y|yrs?|years?)$/, 'months', 12],
  [/^quarters?$/, 'months', 3],
  [/^(?:mos?|months?)$/, 'months', 1],
  [/^fortnights?$/, 'days', 14],
  [/^(?:w|wks?|weeks?)$/, 'days', 7],
  [/^(?:d|(?:calendar ?)?days?)$/, 'days', 1],
  [/^(?:business|work(?:ing)?|week) ?days?$/, 'businessDays', 1],
  [/^(?:h|hrs?|hours?)$/, 'seconds', 3600],
  [/^(?:mins?|minutes?)$/, 'seconds', 60],
  [/^(?:s|secs?|seconds?)$/, 'seconds', 1],
];
const PART =
  /([+-]?) ?([1-9]\d{0,2}(?:,\d{3})+|\d+(?:\.\d+)?) ?([a-z]+(?: days?)?)(?:,? and |, | )?/gy;

/**
 * Reads `90 days`, `-1 year 2 months`, `1 month - 1 day`, `2 weeks ago` or `P1M`. A sign holds until
 * the next one, and the parts under one sign are added together.
 */
export function parsePeriod(input: string): Step[] {
  const unread = (cause: string) =>
    new ToolError(
      `Cannot add "${input}": ${cause}. Write it like 90 days, -1 month, 10 business days or 2 hours 30 minutes.`,
    );
  const whole = input.trim().toLowerCase().replace(/\s+/g, ' ').replace(/[−–]/g, '-');
  if (/^[+-]?p[\dt]/.test(whole)) {
    try {
      return [Temporal.Duration.from(whole)];
    } catch {
      throw unread('it is no ISO 8601 duration');
    }
  }
  const text = whole.replace(/^(\d[^+-]*) ago$/, '-$1');
  const parts = [...text.matchAll(PART)];
  if (parts.map(([part]) => part).join('') !== text) throw unread('each number needs a unit');

  const steps: Step[] = [];
  let direction = 1;
  for (const [, sign, digits = '', unit = ''] of parts) {
    const [, field, size = 0] = UNITS.find(([spelling]) => spelling.test(unit)) ?? [];
    if (!field)
      throw unread(unit === 'm' ? '"m" could be months or minutes' : `"${unit}" is no unit`);
    if (sign) direction = sign === '-' ? -1 : 1;
    // 1.1 hours is a whole number of seconds, but not in floating point.
    const count = Number((direction * Number(digits.replaceAll(',', '')) * size).toPrecision(15));
    if (!Number.isInteger(count)) throw unread(`${digits} ${unit} is no whole number of ${field}`);
    const last = steps.at(-1);
    if (field === 'businessDays') steps.push(count);
    else if (sign || typeof last !== 'object')
      steps.push(Temporal.Duration.from({ [field]: count }));
    else steps[steps.length - 1] = last.with({ [field]: Reflect.get(last, field) + count });
  }
  return steps;
}
