import { fileURLToPath } from 'node:url';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { ticksFor } from './axis.ts';
import { Lettering } from './lettering.ts';
import { drawPlot } from './plot.ts';

const letters = new Lettering(
  fileURLToPath(new URL('../../dist/assets/weather/fonts', import.meta.url)),
);
const draw = (titles, values = [1, 2]) => {
  const points = values.map((value, at) => ({ at, time: '2026-01-01T01:00', value }));
  const days = [{ date: '2026-01-01', from: 0, to: 24 }];
  return drawPlot(
    { titles, subtitle: '', credit: '', unit: '°C', colour: 'red', axisIncludes: [], days, points },
    letters,
  );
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

test('an axis has a few short ticks that enclose the data', async () => {
  const values = fc.array(
    fc.integer({ min: -900, max: 4000 }).map((n) => n / 10),
    { minLength: 1 },
  );
  const encloses = (data) => {
    const ticks = ticksFor(data);
    const short = ticks.every((tick) => String(tick).length <= 5);
    return (
      short &&
      ticks.length <= 8 &&
      ticks[0] <= Math.min(...data) &&
      ticks.at(-1) >= Math.max(...data)
    );
  };
  await fc.assert(fc.property(values, encloses), { seed: 1 });
});
