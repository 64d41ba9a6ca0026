import { fileURLToPath } from 'node:url';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { numberScale, xScale } from './axis.ts';
import { drawChart } from './draw.ts';
import { Lettering } from './lettering.ts';

const letters = new Lettering(
  fileURLToPath(new URL('../dist/assets/charts/fonts', import.meta.url)),
);
const draw = (titles, values = [1, 2]) => {
  const series = [{ name: '', colour: 'red', points: values.map((y, x) => ({ x, y })) }];
  return drawChart({ type: 'line', titles, subtitle: '', x: { kind: 'number' }, series }, letters);
};

test.each([
  '北京市',
  '臺北 瀋陽',
  'さいたま ロンドン',
  '서울특별시',
  'Łódź',
  'Đà Nẵng',
  'Hue\u0302\u0301',
  'Київ',
  'Αθήνα',
  'İzmir',
  'Al ‘Ayn',
])('the bundled fonts write %s', (name) => expect(letters.covers(name)).toBe(true));

test('a name that the fonts lack gives way to the coordinates', () => {
  expect(draw(['القاهرة', '30, 31'])).toBe(draw(['30, 31']));
});

test('a name is never markup, and a missing value breaks the line', () => {
  const svg = draw(['<image href="x"/>'], [1, 2, null, 3]);
  expect(svg).not.toContain('<image');
  expect(/d="([^"]*)" fill="none" stroke="red"/.exec(svg)[1].match(/[ML]/g)).toEqual([
    'M',
    'L',
    'M',
  ]);
});

test('an axis has a few distinct ticks, and encloses data of any size', async () => {
  const values = fc.array(fc.integer({ min: -900, max: 4000 }), { minLength: 1 });
  const encloses = (integers, power) => {
    const data = integers.map((n) => n * 10 ** power);
    const { from, to, ticks } = numberScale(data);
    expect(ticks.length).toBeGreaterThan(0);
    expect(ticks.length).toBeLessThan(13);
    expect(new Set(ticks.map(({ label }) => label)).size).toBe(ticks.length);
    const slack = (to - from) * 1e-9;
    expect(from < to && data.every((n) => n >= from - slack && n <= to + slack)).toBe(true);
  };
  await fc.assert(fc.property(values, fc.integer({ min: -20, max: 20 }), encloses), { seed: 1 });
});

test.each([
  ['2020-06-01', '2027-01-01', '2021'],
  ['2026-01-15', '2026-08-01', '2026-02'],
  ['2027-01-04', '2027-01-05', '2027-01-04'],
  ['2027-01-04T01:00Z', '2027-01-04T20:00Z', '2027-01-04 03:00'],
])('times from %s to %s are labelled like %s', (from, to, label) => {
  const { ticks } = xScale({ kind: 'time' }, [Date.parse(from), Date.parse(to)]);
  expect(ticks[0].label).toBe(label);
});
