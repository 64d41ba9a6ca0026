export { type Chart, MAX_SERIES, type XAxis } from './chart.ts';
export { Painter } from './painter.ts';
export { CHART_VIEW, withChartView } from './view.ts';
