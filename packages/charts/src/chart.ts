/** The series' colours, which readers with colour blindness can tell apart too. */
export const PALETTE = '#0072b2 #e69f00 #009e73 #d55e00 #cc79a7 #56b4e9 #333333 #8c6d31'.split(' ');

/** As many series as there are colours. */
export const MAX_SERIES = PALETTE.length;

/** A labelled place on an axis. */
export interface Tick {
  at: number;
  label: string;
}

/** A named stretch of the x axis, such as a day. Every other one is shaded. */
export interface Band {
  from: number;
  to: number;
  /** One for each line. */
  labels: string[];
}

/** What a point's `x` is: a number, a Unix time in ms shown as UTC, or the index of a name. */
export type XAxis =
  | { kind: 'number' | 'time' }
  | { kind: 'category'; names: string[] }
  | { kind: 'bands'; bands: Band[]; ticks: Tick[] };

/** One line, or one set of bars or dots. A `y` of null is a gap. */
export interface Series {
  name: string;
  colour?: string;
  points: { x: number; y: number | null }[];
}

/** What to draw. */
export interface Chart {
  /** Bars need an axis of categories. */
  type: 'line' | 'bar' | 'scatter';
  /** The first that the fonts can write is used. */
  titles: string[];
  subtitle: string;
  credit?: string;
  unit?: string;
  x: XAxis;
  series: Series[];
  /** Values that the y axis shows whatever the data. */
  axisIncludes?: number[];
}

/** What the interactive view gets. Every series has one point for each of `labels`. */
export interface ChartView {
  chart: Chart;
  /** Each point's x, in words. */
  labels: string[];
  /** By series, each point's exact y. */
  values: (string | number | null)[][];
  /** What a reader must know of the data. */
  notes: string[];
}

/** Where a result's `_meta` holds that. */
export const CHART_KEY = 'plugdeck/chart';
