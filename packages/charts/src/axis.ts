/** Round, evenly spaced values, between three and eight of them, that enclose `values`. */
export function ticksFor(values: number[]): number[] {
  const [least, most] = [Math.min(...values), Math.max(...values)];
  const rough = Math.max(most - least, 3) / 6;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10);
  const first = Math.floor(least / step);
  const count = Math.max(Math.ceil(most / step) - first, 2) + 1;
  return Array.from({ length: count }, (_, index) => (first + index) * step);
}
