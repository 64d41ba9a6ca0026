import type { ToolDefinition } from '@plugdeck/core';
import * as z from 'zod';

const parameters = z.object({
  message: z.string().max(30_000).describe('Up to 30,000 characters'),
});

/** The `echo` tool. */
export const echo: ToolDefinition<typeof parameters> = {
  name: 'echo',
  title: 'Echo',
  description: 'Return a message unchanged. Use it to test the connection.',
  effect: 'read',
  annotations: { openWorldHint: false },
  parameters,
  execute: ({ message }) => message,
};
