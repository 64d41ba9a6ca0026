export { type Band, type Chart, MAX_SERIES, type Series, type Tick, type XAxis } from './chart.ts';
export { Painter, type Picture } from './painter.ts';
