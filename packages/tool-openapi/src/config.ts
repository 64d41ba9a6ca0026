import * as z from 'zod';

const patterns = z.array(z.string().trim().min(1));

const api = z.strictObject({
  spec: z.string().trim().min(1).describe('The OpenAPI or Swagger file: a path or a URL'),
  url: z
    .url({ protocol: /^https?$/ })
    .optional()
    .describe("The base URL, with its path. Default: the spec's first server"),
  headers: z
    .record(z.string(), z.string())
    .default({})
    .describe('Sent with every call. Credentials go here'),
  write: z.boolean().default(false).describe('Also serve the operations that change things'),
  include: patterns.optional().describe('Serve only these names, tags or paths. * is a wildcard'),
  exclude: patterns.default([]).describe('Never serve these names, tags or paths'),
  timeoutSeconds: z.number().positive().max(3600).default(30).describe('How long a call may take'),
});

/** The plugin's settings. */
export const config = z.strictObject({
  apis: z
    .record(z.string(), api)
    .refine(
      (apis) => Object.keys(apis).every((name) => /^[a-z][\w-]{0,23}$/i.test(name)),
      'each name must start with a letter, and have at most 24 letters, digits, "_" or "-"',
    )
    .default({})
    .describe("The APIs, by the name that leads their tools' names"),
});

/** One API's settings. */
export type ApiSettings = z.output<typeof api>;
