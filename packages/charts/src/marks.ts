import { type Chart, PALETTE, type Series } from './chart.ts';

/** Where values lie on the picture, in pixels. */
export interface Plane {
  x(value: number): number;
  y(value: number): number;
}

/** The colour of the series at `index`. */
export const colourOf = ({ colour }: Series, index: number): string =>
  colour ?? PALETTE[index] ?? 'black';

const spot = (plane: Plane, x: number, y: number) =>
  `${plane.x(x).toFixed(1)} ${plane.y(y).toFixed(1)}`;

/** A missing value breaks the line. `h0` makes a dot of a value that stands alone. */
function line({ points }: Series, colour: string, plane: Plane) {
  const steps = points.map(({ x, y }, index) => {
    if (y === null) return '';
    return points[index - 1]?.y == null ? `M${spot(plane, x, y)}h0` : `L${spot(plane, x, y)}`;
  });
  const width = points.length > 500 ? 1.25 : 2.5;
  return `<path d="${steps.join('')}" fill="none" stroke="${colour}" stroke-width="${width}" stroke-linejoin="round" stroke-linecap="round"/>`;
}

function dots(points: Series['points'], colour: string, plane: Plane) {
  const radius = points.length > 500 ? 2 : 3.5;
  const circles = points.map(({ x, y }) =>
    y === null ? '' : `<circle cx="${plane.x(x)}" cy="${plane.y(y)}" r="${radius}"/>`,
  );
  return `<g fill="${colour}" fill-opacity="0.75">${circles.join('')}</g>`;
}

/** The bars of the series at `index`, beside those of the `count - 1` others. */
function bars({ points }: Series, colour: string, plane: Plane, index: number, count: number) {
  const width = 0.8 / count;
  const boxes = points.map(({ x, y }) => {
    const left = x - 0.4 + index * width;
    return y === null
      ? ''
      : `M${spot(plane, left, 0)}V${plane.y(y)}H${plane.x(left + width)}V${plane.y(0)}z`;
  });
  return `<path d="${boxes.join('')}" fill="${colour}"/>`;
}

/** The data, as SVG. */
export function drawMarks({ type, series }: Chart, plane: Plane): string[] {
  return series.map((one, index) => {
    const colour = colourOf(one, index);
    if (type === 'bar') return bars(one, colour, plane, index, series.length);
    if (type === 'scatter') return dots(one.points, colour, plane);
    // On a short line, dots show which points were measured.
    return (
      line(one, colour, plane) + (one.points.length <= 20 ? dots(one.points, colour, plane) : '')
    );
  });
}
