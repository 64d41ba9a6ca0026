import { type Reading, known } from '../model.ts';
import { ticksFor } from './axis.ts';
import type { Lettering } from './lettering.ts';

/** A line chart over local days. Instants are Unix times in ms. */
export interface Plot {
  /** The first that the fonts can write is used. */
  titles: string[];
  subtitle: string;
  credit: string;
  unit: string;
  colour: string;
  /** Values that the axis shows whatever the data. */
  axisIncludes: number[];
  days: { date: string; from: number; to: number }[];
  points: { at: number; time: string; value: Reading }[];
}

const [WIDTH, HEIGHT] = [960, 480];
const [LEFT, RIGHT, TOP, BOTTOM] = [64, 936, 108, 394];
const [INK, FAINT, GRID] = ['#1f2933', '#5f6b76', '#d9dee3'];

const rule = (path: string, colour = GRID) => `<path d="${path}" stroke="${colour}" fill="none"/>`;

/** The chart as SVG. All text is outlines, so no name can be read as markup. */
export function drawPlot(plot: Plot, letters: Lettering): string {
  const { days, points } = plot;
  const ticks = ticksFor([...known(points.map(({ value }) => value)), ...plot.axisIncludes]);
  const [start, end] = [days[0]?.from ?? 0, days.at(-1)?.to ?? 1];
  const [least, most] = [Math.min(...ticks), Math.max(...ticks)];
  const xOf = (at: number) => LEFT + ((at - start) / (end - start)) * (RIGHT - LEFT);
  const yOf = (value: number) => BOTTOM - ((value - least) / (most - least)) * (BOTTOM - TOP);
  const label = (text: string, x: number, y: number, align = 0.5, colour = FAINT) =>
    letters.write(text, { x, y, size: 13, colour, align });

  const hourStep = [3, 6, 6, 12, 12, 12][days.length - 1];
  const marks = points.filter(
    ({ time }) => hourStep && Number(time.slice(11, 13)) % hourStep === 0,
  );
  const dateY = BOTTOM + (marks.length > 0 ? 40 : 22);
  const dayBands = days.map(({ date, from, to }, index) => {
    const [weekday = '', day, month] = new Date(date).toUTCString().split(/,? /);
    const [x, middle] = [xOf(from), xOf((from + to) / 2)];
    const band = `<path d="M${x} ${TOP}H${xOf(to)}V${BOTTOM}H${x}z" fill="#f3f5f7"/>`;
    const name = `${Number(day)} ${month}`;
    const words =
      marks.length > 0
        ? label(`${weekday} ${name}`, middle, dateY, 0.5, INK)
        : label(name, middle, dateY, 0.5, INK) + label(weekday, middle, dateY + 18);
    return (index % 2 === 1 ? band : '') + words;
  });
  const hourMarks = marks.map(
    ({ at, time }) =>
      rule(`M${xOf(at)} ${BOTTOM}v5`, FAINT) + label(time.slice(11, 16), xOf(at), BOTTOM + 20),
  );
  const levels = ticks.map(
    (tick) =>
      rule(`M${LEFT} ${yOf(tick)}H${RIGHT}`) + label(String(tick), LEFT - 8, yOf(tick) + 4, 1),
  );

  // A missing value breaks the line. `h0` makes a dot of a value that stands alone.
  const line = points.map(({ at, value }, index) => {
    if (value === null) return '';
    const spot = `${xOf(at).toFixed(1)} ${yOf(value).toFixed(1)}`;
    return points[index - 1]?.value == null ? `M${spot}h0` : `L${spot}`;
  });

  const title = plot.titles.find((candidate) => letters.covers(candidate)) ?? '';
  const heading = { x: 24, maxWidth: RIGHT - 24, colour: FAINT };
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${HEIGHT}">`,
    letters.write(title, { ...heading, y: 40, size: 24, colour: INK }),
    letters.write(plot.subtitle, { ...heading, y: 64, size: 15 }),
    letters.write(plot.credit, { ...heading, y: HEIGHT - 14, size: 11 }),
    label(plot.unit, LEFT - 8, TOP - 16, 1, INK),
    ...dayBands,
    ...levels,
    ...hourMarks,
    rule(`M${LEFT} ${TOP}V${BOTTOM}H${RIGHT}`, FAINT),
    `<path d="${line.join('')}" fill="none" stroke="${plot.colour}" stroke-width="2.5" stroke-linejoin="round" stroke-linecap="round"/>`,
    '</svg>',
  ].join('');
}
