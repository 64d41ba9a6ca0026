import { CHART_VIEW, Painter, withChartView } from '@plugdeck/charts';
import { type Deck, image, structured, text } from '@plugdeck/core';
import * as z from 'zod';
import { chartReport } from '../reports/chart.ts';
import type { OpenWeather } from '../weather.ts';
import { city, days, unit } from './arguments.ts';

export function addWeatherChart(deck: Deck, open: OpenWeather) {
  const painter = new Painter();
  deck.onClose(() => painter.close());
  deck.addTool({
    name: 'weather_chart',
    title: 'Weather chart',
    description: 'Draw the hourly forecast as a PNG line chart, with daily lows and highs as text.',
    effect: 'read',
    markdown: true,
    view: CHART_VIEW,
    parameters: z.object({
      city,
      chart_type: z
        .enum(['temperature', 'humidity', 'wind'])
        .default('temperature')
        .describe('Default temperature'),
      days,
      unit,
    }),
    async execute({ city, chart_type, days, unit }, call) {
      const weather = await open();
      const forecast = await weather.forecast(city, call);
      const report = chartReport(forecast, weather.style(city, unit), chart_type, days);
      const { png } = await painter.paint(report.view.chart, call);
      const result = structured([text(report.text), image(png, 'image/png')], report.data);
      return withChartView(result, call, report.view);
    },
  });
}
