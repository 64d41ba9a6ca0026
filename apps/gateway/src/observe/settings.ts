import * as z from 'zod';

/** The `log` key of the config. */
export const logSchema = z.strictObject({
  level: z
    .enum(['debug', 'info', 'warn', 'error'])
    .default('info')
    .describe('The least severe lines to write. Audit lines do not depend on it.'),
  audit: z.boolean().default(true).describe('Write a line for every call and refusal.'),
  auditFile: z
    .string()
    .min(1)
    .optional()
    .describe('Append audit lines to this file, not to stderr.'),
  arguments: z.boolean().default(false).describe("Put each call's arguments in its audit line."),
});
