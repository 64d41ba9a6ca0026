import { CHART_VIEW, Painter, withChartView } from '@plugdeck/charts';
import { type Deck, image, perSource, structured, text } from '@plugdeck/core';
import * as z from 'zod';
import { chartOf, summaryOf } from '../chart/report.ts';
import { MAX_ROWS, chartData } from '../chart/series.ts';
import { remarksOn } from '../results/pages.ts';
import type { Source } from '../source.ts';
import { deadlineMs, pickSource } from '../sources.ts';
import * as argument from './arguments.ts';
import { tool } from './tool.ts';

// The rows fit these bytes many times over, so only their number ends a result.
const CAPS = { rows: MAX_ROWS, bytes: 64_000_000, cellChars: 200 };

/** Adds `chart_query`. */
export function addChartQuery(deck: Deck, sources: readonly Source[]): void {
  const painter = new Painter();
  deck.onClose(() => painter.close());
  deck.addTool(
    perSource(sources, (allowed) =>
      tool({
        name: 'chart_query',
        title: 'Chart a query',
        description:
          'Draw a read-only query as a PNG. The first column is x; each other is a series of numbers.',
        keywords: 'plot graph visualize trend',
        view: CHART_VIEW,
        effect: 'read',
        timeoutMs: deadlineMs(allowed),
        parameters: z.object({
          query: argument.statement.describe('The SQL'),
          params: argument.params(allowed),
          source: argument.source(allowed),
          chart_type: z.enum(['line', 'bar', 'scatter']).default('line').describe('Default line'),
        }),
        async execute({ query, params = [], source: name, chart_type }, call) {
          const source = pickSource(allowed, name);
          const snapshot = await source.run(query, params, call, { caps: CAPS });
          const { notes, ...data } = chartData(snapshot, chart_type);
          const subtitle = source.warning ?? `${data.x.values.length} rows from ${source.name}`;
          const chart = chartOf(data, chart_type, subtitle);
          const { png, lacksGlyphs } = await painter.paint(chart, call);
          const summary = [
            ...summaryOf(data, chart_type),
            ...notes,
            lacksGlyphs && 'Some letters are drawn as boxes, as the fonts lack their script.',
            ...remarksOn(snapshot),
            source.warning,
          ]
            .filter(Boolean)
            .join('\n');
          const result = structured([text(summary), image(png, 'image/png')], {
            chart_type,
            summary,
            ...data,
          });
          return withChartView(result, call, {
            chart,
            labels: data.x.values.map((value) => `${data.x.name}: ${value ?? 'NULL'}`),
            values: data.series.map(({ values }) => values),
            notes: [...notes, ...remarksOn(snapshot)],
          });
        },
      }),
    ),
  );
}
