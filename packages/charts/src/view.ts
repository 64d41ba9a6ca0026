import type { Call } from '@plugdeck/core';
import { CHART_KEY, type ChartView } from './chart.ts';

/** The `view` of a tool that draws a chart. */
export const CHART_VIEW = new URL('../dist/assets/views/chart.html', import.meta.url);

/** A result with what that view needs, which no model reads. Other clients get it as it is. */
export const withChartView = <Result extends object>(
  result: Result,
  call: Call,
  view: ChartView,
) => (call.can('apps') ? { ...result, _meta: { [CHART_KEY]: view } } : result);
