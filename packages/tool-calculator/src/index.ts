import { definePlugin } from '@plugdeck/core';
import * as z from 'zod';
import type { startPool } from './pool.ts';
import { calculate } from './tools/calculate.ts';

/** A calculator whose every printed digit is right. */
export default definePlugin({
  name: 'calculator',
  config: z.strictObject({
    seconds: z.number().positive().max(50).default(5).describe('How long one calculation may run.'),
  }),
  register(deck, { seconds }) {
    let pool: Promise<ReturnType<typeof startPool>> | undefined;
    deck.addTool(
      calculate(async (question, call) => {
        pool ??= import('./pool.ts').then((module) => module.startPool(seconds));
        return (await pool).ask(question, call);
      }),
    );
    deck.onClose(async () => (await pool)?.close());
  },
});
