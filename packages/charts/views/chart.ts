// The view of a chart: the same drawing as the PNG, with values under the pointer or the arrow keys.
import type { View } from '@plugdeck/core';
import { least, sort } from 'd3-array';
import { CHART_KEY, type ChartView } from '../src/chart.ts';
import { BOTTOM, Drawing, TOP } from '../src/draw.ts';
import { colourOf } from '../src/marks.ts';
import { svgText } from './svg-text.ts';

declare const view: View;

const COLOURS = {
  ink: 'var(--color-text-primary)',
  faint: 'var(--color-text-secondary)',
  grid: 'var(--color-border-secondary)',
  shade: 'var(--color-background-secondary)',
};
// Narrower than this, labels would collide, so the drawing is scaled down instead.
const LEAST_WIDTH = 640;
const NEAR_BLACK = '#333333';

const part = (id: string) => document.getElementById(id) ?? document.createElement('p');
const [plot, picture, readout, hint] = [
  part('plot'),
  part('picture'),
  part('readout'),
  part('hint'),
];

function line(text: string, borderColor = '') {
  const made = Object.assign(document.createElement('div'), { textContent: text });
  made.style.borderColor = borderColor;
  return made;
}

function show({ chart, labels, values }: ChartView) {
  chart.series.forEach((one, index) => {
    one.colour = colourOf(one, index).replace(NEAR_BLACK, COLOURS.ink);
  });
  const width = Math.max(LEAST_WIDTH, plot.clientWidth);
  const drawing = new Drawing(chart, svgText, { width, ...COLOURS });
  const { plane } = drawing;
  picture.innerHTML = drawing.svg();
  const marker = document.createElementNS('http://www.w3.org/2000/svg', 'g');
  picture.firstElementChild?.append(marker);
  plot.ariaLabel = `${chart.titles[0]}. ${chart.subtitle}`;

  const rows = sort(
    labels.map((label, at) => ({
      label,
      x: plane.x(chart.series[0]?.points[at]?.x ?? 0),
      points: chart.series.map(({ name, colour, points }, index) => {
        const y = points[at]?.y ?? null;
        return { name, colour, y: y === null ? NaN : plane.y(y), value: values[index]?.[at] };
      }),
    })),
    ({ x }) => x,
  );
  let current = -1;

  function select(index: number) {
    const row = rows[(current = index)];
    marker.innerHTML = '';
    if (!row) return readout.replaceChildren();
    const dots = row.points
      .filter(({ y }) => !Number.isNaN(y) && chart.type !== 'bar')
      .map(({ y, colour }) => `<circle cx="${row.x}" cy="${y}" r="5" fill="${colour}"/>`);
    marker.innerHTML = `<path d="M${row.x} ${TOP}V${BOTTOM}" stroke="${COLOURS.faint}" stroke-dasharray="3"/>${dots.join('')}`;
    const unit = chart.unit ? ` ${chart.unit}` : '';
    const lines = row.points.map(({ name, colour, value }) =>
      line(`${name}: ${value == null ? 'no value' : `${value}${unit}`}`, colour),
    );
    readout.replaceChildren(line(row.label), ...lines);
    const share = (100 * row.x) / width;
    readout.style.left = share < 50 ? `${share + 2}%` : '';
    readout.style.right = share < 50 ? '' : `${102 - share}%`;
  }

  plot.onpointermove = plot.onpointerdown = ({ clientX, clientY }) => {
    const box = picture.getBoundingClientRect();
    const scale = width / box.width;
    const [x, y] = [(clientX - box.left) * scale, (clientY - box.top) * scale];
    const nearest = least(rows, (row) => {
      if (chart.type !== 'scatter') return Math.abs(row.x - x);
      const distances = row.points.map((point) => Math.hypot(row.x - x, point.y - y));
      return least(distances) ?? Infinity;
    });
    if (nearest && nearest !== rows[current]) select(rows.indexOf(nearest));
  };
  plot.onpointerleave = plot.onblur = () => select(-1);
  plot.onkeydown = (event) => {
    const stride = Math.ceil(rows.length / 10);
    const wanted = {
      ArrowLeft: current - 1,
      ArrowRight: current + 1,
      PageUp: current - stride,
      PageDown: current + stride,
      Home: 0,
      End: rows.length,
    }[event.key];
    if (event.key === 'Escape') select(-1);
    if (wanted === undefined) return;
    event.preventDefault();
    select(Math.max(0, Math.min(wanted, rows.length - 1)));
  };
  select(-1);
}

view.onResult(({ text, content, _meta }) => {
  const given = _meta?.[CHART_KEY] as ChartView | undefined;
  const png = content.find(({ type }) => type === 'image');
  plot.hidden = !given && !png;
  hint.textContent = given
    ? [...given.notes, 'Point, or use ← and →, for values.'].join('\n')
    : text;
  if (given) {
    let drawnAt = plot.clientWidth;
    show(given);
    window.onresize = () => drawnAt === (drawnAt = plot.clientWidth) || show(given);
  } else if (png) {
    // This host keeps a result's `_meta` from its view.
    const src = `data:image/png;base64,${png.data}`;
    picture.replaceChildren(Object.assign(new Image(), { src, alt: 'The chart' }));
  }
});
