import { type Scale, numberScale, xScale } from './axis.ts';
import type { Chart } from './chart.ts';
import type { Lettering } from './lettering.ts';
import { type Plane, colourOf, drawMarks } from './marks.ts';

/** What measures and writes a drawing's text. It must keep that text from being read as markup. */
export type Letters = Pick<Lettering, 'covers' | 'width' | 'write'>;

// The width and colours of a PNG. The view has its own.
const PAPER = { width: 960, ink: '#1f2933', faint: '#5f6b76', grid: '#d9dee3', shade: '#f3f5f7' };

/** Where the data lies, in pixels from the top. */
export const [TOP, BOTTOM] = [108, 394];
const MARGIN = 24;
const LABEL_SIZE = 13;
const LABEL_CHARS = 28;
const SLANT = Math.PI / 4;

const rule = (path: string, colour: string) => `<path d="${path}" stroke="${colour}" fill="none"/>`;

function shorten(text: string, most = LABEL_CHARS) {
  const characters = Array.from(text.slice(0, most * 2).replace(/\s+/g, ' '));
  return characters.length > most
    ? `${characters.slice(0, most - 1).join('')}…`
    : characters.join('');
}

/** Lays out one chart. */
export class Drawing {
  readonly #chart: Chart;
  readonly #letters: Letters;
  readonly #look: typeof PAPER;
  readonly #x: Scale;
  readonly #y: Scale;
  readonly #left: number;
  readonly #right: number;
  /** How far the x labels reach down and left if they must be slanted to fit, and else 0. */
  readonly #slant: number;
  readonly plane: Plane = {
    x: (value) => this.#left + share(this.#x, value) * (this.#right - this.#left),
    y: (value) => BOTTOM - share(this.#y, value) * (BOTTOM - TOP),
  };

  constructor(chart: Chart, letters: Letters, look = PAPER) {
    this.#look = look;
    this.#chart = chart;
    this.#letters = letters;
    const points = chart.series.flatMap((series) => series.points);
    const included = [...(chart.axisIncludes ?? []), ...(chart.type === 'bar' ? [0] : [])];
    this.#y = numberScale([...points.flatMap(({ y }) => y ?? []), ...included]);
    this.#x = xScale(
      chart.x,
      points.map(({ x }) => x),
    );

    const [xLabel, yLabel] = [this.#widest(this.#x), this.#widest(this.#y)];
    const left = Math.max(64, yLabel + MARGIN);
    const crowded =
      !this.#x.bands && (xLabel + 8) * this.#x.ticks.length > this.#look.width - MARGIN - left;
    const overhang = crowded || chart.x.kind === 'category' ? 0 : xLabel / 2 + 4;
    this.#slant = crowded ? xLabel * Math.sin(SLANT) : 0;
    this.#left = Math.max(left, this.#slant, overhang);
    this.#right = this.#look.width - Math.max(MARGIN, overhang);
  }

  svg() {
    const { titles, subtitle, credit = '', unit = '' } = this.#chart;
    const height = Math.ceil(BOTTOM + Math.max(credit ? 86 : 44, this.#slant + 32));
    const title = titles.find((one) => this.#letters.covers(one)) ?? titles.at(-1) ?? '';
    const heading = {
      x: MARGIN,
      maxWidth: this.#look.width - 2 * MARGIN,
      colour: this.#look.faint,
    };
    return [
      `<svg xmlns="http://www.w3.org/2000/svg" width="${this.#look.width}" height="${height}" viewBox="0 0 ${this.#look.width} ${height}">`,
      this.#letters.write(shorten(title, 100), {
        ...heading,
        y: 40,
        size: 24,
        colour: this.#look.ink,
      }),
      this.#letters.write(subtitle, { ...heading, y: 64, size: 15 }),
      this.#letters.write(credit, { ...heading, y: height - 14, size: 11 }),
      this.#label(unit, this.#left - 8, TOP - 16, 1, this.#look.ink),
      this.#legend(),
      ...this.#bands(),
      ...this.#levels(),
      ...this.#xTicks(),
      rule(`M${this.#left} ${TOP}V${BOTTOM}H${this.#right}`, this.#look.faint),
      ...drawMarks(this.#chart, this.plane),
      '</svg>',
    ].join('');
  }

  #width(text: string) {
    return this.#letters.width(shorten(text), LABEL_SIZE);
  }

  #widest({ ticks }: Scale) {
    return Math.max(0, ...ticks.map(({ label }) => this.#width(label)));
  }

  #label(text: string, x: number, y: number, align = 0.5, colour = this.#look.faint) {
    return this.#letters.write(shorten(text), { x, y, size: LABEL_SIZE, colour, align });
  }

  #legend() {
    const { series } = this.#chart;
    if (series.length < 2) return '';
    let x = 0;
    const entries = series.map((one, index) => {
      const swatch = `<path d="M${x} -11h12v12h-12z" fill="${colourOf(one, index)}"/>`;
      const name = this.#label(one.name, x + 17, 0, 0, this.#look.ink);
      x += this.#width(one.name) + 34;
      return swatch + name;
    });
    const scale = Math.min(1, (this.#look.width - 2 * MARGIN) / x);
    return `<g transform="translate(${MARGIN} ${TOP - 20}) scale(${scale})">${entries.join('')}</g>`;
  }

  #bands() {
    const { bands = [], ticks } = this.#x;
    const top = BOTTOM + (ticks.length > 0 ? 40 : 22);
    return bands.map(({ from, to, labels }, index) => {
      const [left, right] = [this.plane.x(from), this.plane.x(to)];
      const shade = `<path d="M${left} ${TOP}H${right}V${BOTTOM}H${left}z" fill="${this.#look.shade}"/>`;
      const words = labels.map((text, line) =>
        this.#label(
          text,
          (left + right) / 2,
          top + line * 18,
          0.5,
          line === 0 ? this.#look.ink : this.#look.faint,
        ),
      );
      return (index % 2 === 1 ? shade : '') + words.join('');
    });
  }

  #levels() {
    return this.#y.ticks.map(({ at, label }) => {
      const y = this.plane.y(at);
      const level = rule(
        `M${this.#left} ${y}H${this.#right}`,
        at === 0 ? this.#look.faint : this.#look.grid,
      );
      return level + this.#label(label, this.#left - 8, y + 4, 1);
    });
  }

  /** Where even slanted labels would overlap, only every so many are written. */
  #xTicks() {
    const { ticks } = this.#x;
    const step = Math.ceil((ticks.length * (LABEL_SIZE + 3)) / (this.#right - this.#left));
    return ticks
      .filter((_, index) => index % step === 0)
      .map(({ at, label }) => {
        const x = this.plane.x(at);
        const words = this.#slant
          ? `<g transform="translate(${x + 3} ${BOTTOM + 14}) rotate(-45)">${this.#label(label, 0, 0, 1)}</g>`
          : this.#label(label, x, BOTTOM + 20);
        return rule(`M${x} ${BOTTOM}v5`, this.#look.faint) + words;
      });
  }
}

const share = ({ from, to }: Scale, value: number) => (value - from) / (to - from);

/** The chart as SVG. */
export const drawChart = (chart: Chart, letters: Lettering): string =>
  new Drawing(chart, letters).svg();
