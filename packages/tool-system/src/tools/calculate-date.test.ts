import { connect } from '@plugdeck/core/testing';
import * as fc from 'fast-check';
import { afterAll, expect, test, vi } from 'vitest';
import { advance, businessDaysBetween } from '../calendar.ts';
import system from '../index.ts';

const deck = await connect(system, { config: { timezone: 'America/New_York' } });
vi.setSystemTime('2027-01-06T03:00:00Z');
afterAll(() => (vi.useRealTimers(), deck.close()));

test.each([
  ['2027-01-05', '90 days', '2027-04-05'],
  ['2027-01-31', '1 month', '2027-02-28'],
  ['2028-03-31', '-1 month', '2028-02-29'],
  ['2028-02-29', '1 year', '2029-02-28'],
  ['2028-02-29', '1 year and 1 month', '2029-03-29'],
  ['2027-01-01', '1 quarter - 1 day', '2027-03-31'],
  ['2027-03-15', '-1 year, 2 months', '2026-01-15'],
  ['2027-01-05', '1,000 days', '2029-10-01'],
  ['2027-01-05', 'P1M2D', '2027-02-07'],
  ['Fri, 8 Jan 2027', '1 business day', '2027-01-11'],
  ['January 9th, 2027', '5 working days', '2027-01-15'],
  ['10-Jan-2027', '-1 weekday', '2027-01-08'],
  ['3/15/2027', '0 days', '2027-03-15'],
  ['15.3.2027', '2 weeks ago', '2027-03-01'],
  ['2027年3月15日', '+1d', '2027-03-16'],
  [undefined, '1 day', '2027-01-06'],
  [undefined, '1.1 hours', '2027-01-05T23:06:00-05:00'],
  ['tomorrow 9am', '2h 30min', '2027-01-06T11:30:00-05:00'],
  ['2027-03-13 12:00', '1 day', '2027-03-14T12:00:00-04:00'],
  ['2027-03-13 12:00', '24 hours', '2027-03-14T13:00:00-04:00'],
  ['2027-03-13 02:30', '1 day', '2027-03-14T03:30:00-04:00'],
  ['2027-03-13T12:00Z', '1 day', '2027-03-14T12:00:00+00:00'],
])('%s and %s give %s', async (from, add, to) => {
  const { data, text } = await deck.call('calculate_date', { from, add });
  expect(data).toMatchObject({ to });
  expect(text).toContain(to);
});

test.each([
  [
    { from: '2027-1-5', to: '3/15/2027' },
    { days: 69, businessDays: 49, period: '2 months, 10 days' },
  ],
  [
    { from: '2027-03-15', to: '2027-01-05' },
    { days: -69, businessDays: -49 },
  ],
  [{ from: '1900-02-28', to: '1900-03-01' }, { days: 1 }],
  [
    { to: '2027-01-07', timezone: 'Asia/Tokyo' },
    { from: '2027-01-06', days: 1 },
  ],
  [
    { from: '2027-11-07 00:00', to: '2027-11-08' },
    { days: 1, hours: 25 },
  ],
  [{ from: '2027-01-05T10:00+09:00', to: '2027-01-05T10:00Z' }, { hours: 9 }],
])('counts %j', async (args, counts) => {
  expect((await deck.call('calculate_date', args)).data).toMatchObject(counts);
});

test.each([
  [{ to: '1/5/2027' }, '2027-01-05 (5 January) or 2027-05-01 (1 May)'],
  [{ to: '2027-02-29' }, 'does not exist'],
  [{ to: '3/15/27' }, 'four-digit year'],
  [{ to: 'Monday, January 5, 2027' }, 'is a Tuesday'],
  [{ to: '2027-03-14 02:30' }, 'clocks skip it'],
  [{ add: '90' }, 'needs a unit'],
  [{ add: '3m' }, 'months or minutes'],
  [{ add: '1.5 months' }, 'no whole number'],
  [{ add: '9000 years' }, '0000 to 9999'],
  [{ add: `${'9'.repeat(30)} business days` }, '0000 to 9999'],
  [{ to: 'today', add: '1 day' }, 'either'],
])('refuses %j', async (args, message) => {
  const { isError, text } = await deck.call('calculate_date', args);
  expect([isError, text]).toEqual([true, expect.stringContaining(message)]);
});

test('business days are those that a walk over the calendar finds', async () => {
  const days = fc.integer({ min: -20_000, max: 20_000 });
  const property = fc.property(days, fc.integer({ min: -40, max: 40 }), (day, count) => {
    const start = new Temporal.ZonedDateTime(0n, 'UTC').add({ days: day });
    const walked = new Date(start.epochMilliseconds);
    for (let left = Math.abs(count); left > 0; left -= walked.getUTCDay() % 6 ? 1 : 0) {
      walked.setUTCDate(walked.getUTCDate() + Math.sign(count));
    }
    const { end } = advance(start, [count]);
    expect(end.epochMilliseconds).toBe(walked.getTime());
    expect(businessDaysBetween(start.toPlainDate(), end.toPlainDate())).toBe(count);
  });
  await fc.assert(property, { seed: 2027, numRuns: 300 });
});
