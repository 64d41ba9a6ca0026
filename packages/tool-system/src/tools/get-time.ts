import { type ToolDefinition, structured } from '@plugdeck/core';
import * as z from 'zod';
import { Reading, nowIn, readClock } from '../clock.ts';
import type { Zone } from '../zones.ts';

const parameters = z.object({
  timezone: z
    .string()
    .max(100)
    .optional()
    .describe('IANA name (Asia/Tokyo) or offset (UTC+8). Default: local'),
  format: z.enum(['iso', 'readable']).default('iso').describe('Default iso'),
});
const output = Reading.extend({ unix: z.number() });

/** The `get_time` tool. */
export const getTime = (
  zoneOf: (name?: string) => Zone,
): ToolDefinition<typeof parameters, typeof output> => ({
  name: 'get_time',
  title: 'Current time',
  description: 'Get the current date, time and weekday in a time zone. Use it instead of guessing.',
  keywords: 'now today clock timestamp',
  effect: 'read',
  annotations: { openWorldHint: false },
  parameters,
  output,
  execute({ timezone, format }) {
    const zone = zoneOf(timezone);
    const now = nowIn(zone);
    const unix = now.epochMilliseconds / 1000;
    const clock = readClock(zone, now, format);
    const weekday = format === 'iso' ? `${clock.weekday}, ` : '';
    const text = `${clock.time} (${weekday}${clock.timezone}, Unix time ${unix})`;
    return structured(text, { ...clock, unix });
  },
});
