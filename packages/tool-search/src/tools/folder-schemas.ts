import * as z from 'zod';

/** The `folder` argument of the tools that search and list documents. */
export const folderParameter = z
  .string()
  .max(4096)
  .optional()
  .describe('Only this folder and those in it, like notes/2026');

/** What those tools say of the files that they left out. */
export const skippedShape = {
  skipped: z
    .array(z.object({ kind: z.string(), count: z.int() }))
    .describe('Files of kinds that are not read'),
};
