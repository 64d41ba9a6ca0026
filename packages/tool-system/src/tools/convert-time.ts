import { type ToolDefinition, ToolError, structured } from '@plugdeck/core';
import * as z from 'zod';
import { Reading, momentOf, readClock } from '../clock.ts';
import { RANGE_ADVICE, parseTime } from '../written-time.ts';
import { type Zone, fixedZone, formatOffset } from '../zones.ts';

const parameters = z.object({
  time: z.string().max(100).describe('2027-03-14 15:30, ISO 8601, or 15:30 or 3pm for today'),
  from: z
    .string()
    .max(100)
    .optional()
    .describe("IANA name or offset. Default: the time's own offset, else local"),
  to: z.string().max(100).trim().min(1).describe('IANA name or offset'),
});
const output = z.object({ from: Reading, to: Reading, difference: z.string(), days: z.number() });

const line = ({ time, weekday, timezone }: z.infer<typeof Reading>) =>
  `${time} (${weekday}, ${timezone})`;

/** The `convert_time` tool. */
export const convertTime = (
  zoneOf: (name?: string) => Zone,
): ToolDefinition<typeof parameters, typeof output> => ({
  name: 'convert_time',
  title: 'Convert a time',
  description: 'Convert a time from one time zone to another, allowing for daylight saving.',
  keywords: 'timezone meeting clock utc',
  effect: 'read',
  annotations: { openWorldHint: false },
  parameters,
  output,
  execute(args) {
    const time = parseTime(args.time);
    // With "from", the offset must be that zone's, so both readings begin at the same instant.
    if (time.mayBeRange && !args.from?.trim()) {
      throw new ToolError(
        `"${args.time}" could be a range or a time with an offset. ${RANGE_ADVICE}`,
      );
    }
    const source =
      args.from?.trim() || time.offset === undefined ? zoneOf(args.from) : fixedZone(time.offset);
    const target = zoneOf(args.to);
    const here = momentOf(time, source);
    const there = here.withTimeZone(target.id);

    const [from, to] = [readClock(source, here), readClock(target, there)];
    const gap = (there.offsetNanoseconds - here.offsetNanoseconds) / 1e6;
    const { days } = here.toPlainDate().until(there.toPlainDate());
    const difference = formatOffset(gap);
    const date = days === 0 ? 'same date' : `date ${days > 0 ? '+' : ''}${days}`;
    const text = `${line(from)} is ${line(to)}. Difference ${difference}, ${date}.`;
    return structured(text, { from, to, difference, days });
  },
});
