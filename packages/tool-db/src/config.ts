import * as z from 'zod';

const count = (max: number, fallback: number) => z.int().min(1).max(max).default(fallback);

/** One database and its limits. */
export const sourceSettings = z.strictObject({
  url: z
    .string()
    .describe(
      'postgres://, postgresql://, mysql:// or mariadb:// URL, sqlite:<path> or file:<path>.',
    ),
  description: z.string().max(200).optional().describe('What it holds, for the model.'),
  write: z.boolean().default(false).describe('Offer execute_sql for this source.'),
  timeoutSeconds: z.number().min(0.1).max(3600).default(30).describe('Time limit of a statement.'),
  maxRows: count(100_000, 1000).describe('Rows kept of one result, for paging.'),
  maxBytes: count(16_000_000, 4_000_000).describe('Bytes kept of one result, for paging.'),
  maxCellChars: z
    .int()
    .min(100)
    .max(16_000)
    .default(10_000)
    .describe('A longer value is cut, and marked as cut.'),
  connections: count(64, 4).describe(
    'Statements that run at once. As many again may pass slow ones.',
  ),
  allowFunctions: z
    .array(z.string())
    .default([])
    .describe('Functions that queries may call although the catalog says they may have effects.'),
});

export type SourceSettings = z.output<typeof sourceSettings>;

const scalar = z.union([z.string(), z.number(), z.boolean()]);

const savedParameter = z.strictObject({
  type: z.enum(['string', 'integer', 'number', 'boolean', 'date']).describe('Its type.'),
  description: z.string().optional().describe('What it means, for the model.'),
  enum: z.array(z.string()).min(1).optional().describe('The only values of a string.'),
  default: scalar.optional().describe('The value when it is left out.'),
  optional: z.boolean().default(false).describe('Bind NULL when it is left out.'),
});

const savedQuery = z.strictObject({
  description: z.string().describe('When to use it, for the model.'),
  source: z.string().optional().describe('Needed when there are several.'),
  sql: z.string().describe("One read-only statement, with the engine's own placeholders."),
  parameters: z
    .record(z.string(), savedParameter)
    .default({})
    .describe('By name, in the order of the placeholders.'),
});

export type SavedQuery = z.output<typeof savedQuery>;

/** The plugin's settings. */
export const config = z.strictObject({
  sources: z
    .record(z.string(), sourceSettings)
    .default({})
    .describe('Databases by name. Without any, the environment variables or the sample are used.'),
  queries: z
    .record(z.string(), savedQuery)
    .default({})
    .describe('Saved queries by name. Each becomes a tool.'),
  exportFolder: z
    .string()
    .min(1)
    .optional()
    .describe('Where exports go. Default: a private temporary folder.'),
  exportBytes: z
    .int()
    .min(1000)
    .default(1_000_000_000)
    .describe('Size of one export. All together may take ten times this.'),
  exportHours: z.number().positive().default(24).describe('An export is deleted after this long.'),
});

export type Config = z.output<typeof config>;

/** Read only when the plugin is named and has no `sources`. */
export const variables = {
  DATABASE_URL: { description: 'The URL of the one database to serve.', secret: true },
  DB_HOST: { description: 'PostgreSQL host, if DATABASE_URL is not set. Default localhost.' },
  DB_PORT: { description: 'PostgreSQL port. Default 5432.' },
  DB_USER: { description: 'PostgreSQL user.' },
  DB_PASSWORD: { description: 'PostgreSQL password.', secret: true },
  DB_NAME: { description: 'PostgreSQL database.' },
  DB_SSLMODE: { description: 'As sslmode in a URL: disable, prefer, require and so on.' },
  DB_SSLROOTCERT: {
    description: "The file of the authority that signed the server's certificate.",
  },
};
