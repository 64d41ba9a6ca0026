import type { Chart } from '@plugdeck/charts';
import { type ChartData, type ChartType, type Value, timeOf } from './series.ts';

const labelOf = (value: Value = null) => String(value ?? 'NULL').slice(0, 80);

/** What to draw. */
export function chartOf({ x, series }: ChartData, type: ChartType, subtitle: string): Chart {
  const { kind, name, values } = x;
  const places = values.map((value, at) => {
    if (kind === 'category') return at;
    return kind === 'time' ? timeOf(value) : Number(value);
  });
  const zoned = kind === 'time' && values.some((value) => /:\d\d.*[-+Z]/.test(String(value)));
  return {
    type,
    titles: [`${series.map((one) => one.name).join(', ')} by ${name}${zoned ? ' (UTC)' : ''}`],
    subtitle,
    x: kind === 'category' ? { kind, names: values.map(labelOf) } : { kind },
    series: series.map((one) => ({
      name: one.name,
      points: one.values.map((y, at) => ({ x: places[at] ?? 0, y: y === null ? null : Number(y) })),
    })),
  };
}

/** The chart in words: its extent, and each series' extremes. */
export function summaryOf({ x, series }: ChartData, type: ChartType): string[] {
  const extremes = series.flatMap(({ name, values }) => {
    const known = values.flatMap((value, at) => (value === null ? [] : { value, at }));
    const ranked = known.toSorted((a, b) => Number(a.value) - Number(b.value));
    const points = {
      lowest: ranked[0],
      highest: ranked.at(-1),
      ...(type === 'line' && { first: known[0], last: known.at(-1) }),
    };
    const facts = Object.entries(points).flatMap(([which, point]) =>
      point ? `${which} ${point.value} at ${labelOf(x.values[point.at])}` : [],
    );
    return facts.length > 0 ? `${name}: ${facts.join('; ')}.` : [];
  });
  const span = `${x.name} from ${labelOf(x.values[0])} to ${labelOf(x.values.at(-1))}`;
  return [`A ${type} chart of ${x.values.length} row(s), with ${span}.`, ...extremes];
}
