import { definePlugin } from '@plugdeck/core';
import * as z from 'zod';
import { appConfig } from './resources/app-config.ts';
import { systemInfo } from './resources/system-info.ts';
import { usage } from './resources/usage.ts';
import { calculateDate } from './tools/calculate-date.ts';
import { convertTime } from './tools/convert-time.ts';
import { echo } from './tools/echo.ts';
import { getTime } from './tools/get-time.ts';
import { findZone, serverZone } from './zones.ts';

/** The time in any zone, date arithmetic, and facts about the server. */
export default definePlugin({
  name: 'system',
  config: z.strictObject({
    timezone: z
      .string()
      .optional()
      .describe("The zone of a call that names none, such as Europe/Paris. Default: the server's."),
  }),
  register(deck, config) {
    // Finding the server's zone loads ICU's data, so it waits for the first call.
    let home = config.timezone === undefined ? undefined : findZone(config.timezone);
    const homeZone = () => (home ??= serverZone());
    const zoneOf = (name = '') => (/^(?:local)?$/i.test(name.trim()) ? homeZone() : findZone(name));

    deck.addTool(getTime(zoneOf));
    deck.addTool(convertTime(zoneOf));
    deck.addTool(calculateDate(zoneOf));
    deck.addTool(echo);
    deck.addResource(systemInfo(homeZone));
    deck.addResource(appConfig(deck));
    deck.addResource(usage(deck));
  },
});
