import { extent, nice, ticks } from 'd3-array';
import { utcDay, utcTickInterval } from 'd3-time';
import type { Band, Tick, XAxis } from './chart.ts';

/** An axis, laid out. */
export interface Scale {
  from: number;
  to: number;
  ticks: Tick[];
  bands?: Band[];
}

const TICKS = 6;
const DAY_MS = 86_400_000;

/** Round, evenly spaced values that enclose `values`. Years read better without `grouping`. */
export function numberScale(values: readonly number[], grouping = true): Scale {
  const [least = 0, most = 0] = extent(values);
  // Values that differ only by rounding errors count as one.
  const flat = most - least <= Math.abs(most) * 1e-12;
  const margin = flat ? Math.abs(most) / 10 || 1 : 0;
  const [from, to] = nice(least - margin, most + margin, TICKS);
  const largest = Math.max(-from, to);
  const style = new Intl.NumberFormat('en-US', {
    notation: largest >= 1e15 || largest < 1e-6 ? 'scientific' : 'standard',
    maximumSignificantDigits: 15,
    signDisplay: 'negative',
    useGrouping: grouping,
  });
  const whole = values.every(Number.isInteger);
  const marks = ticks(from, to, TICKS).filter((at) => !whole || Number.isInteger(at));
  return { from, to, ticks: marks.map((at) => ({ at, label: style.format(at) })) };
}

function timeScale(values: readonly number[]): Scale {
  const [first = 0, last = 0] = extent(values);
  const [from, to] = first < last ? [first, last] : [first - DAY_MS, last + DAY_MS];
  const fewDays = values.every((at) => at % DAY_MS === 0) && to - from < 8 * DAY_MS;
  const interval = fewDays ? utcDay : utcTickInterval(new Date(from), new Date(to), TICKS);
  const marks = (interval ?? utcDay).range(new Date(from), new Date(to + 1));
  const texts = marks.map((mark) => mark.toISOString().replace('T', ' ').slice(0, -1));
  // The labels leave out the end that says nothing: midnight, the first of the month, January.
  const idle = ['-01-01 00:00:00.000', '-01 00:00:00.000', ' 00:00:00.000', ':00.000', '.000'];
  const cut = idle.find((end) => texts.every((text) => text.endsWith(end)))?.length ?? 0;
  const labels = texts.map((text) => text.slice(0, text.length - cut));
  return { from, to, ticks: marks.map((mark, at) => ({ at: +mark, label: labels[at] ?? '' })) };
}

/** The x axis for points at `values`. */
export function xScale(axis: XAxis, values: readonly number[]): Scale {
  switch (axis.kind) {
    case 'number':
      return numberScale(
        values,
        values.some((value) => Math.abs(value) >= 10_000),
      );
    case 'time':
      return timeScale(values);
    case 'category':
      return {
        from: -0.5,
        to: axis.names.length - 0.5,
        ticks: axis.names.map((label, at) => ({ at, label })),
      };
    default:
      return { ...axis, from: axis.bands[0]?.from ?? 0, to: axis.bands.at(-1)?.to ?? 1 };
  }
}
