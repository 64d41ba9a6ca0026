import * as z from 'zod';
import { limitsSchema } from '../kernel/limits.ts';
import { StartupError } from '../kernel/startup-error.ts';
import { httpSchema } from '../transport/http/settings.ts';
import { isRecord } from '../validation/json-schema.ts';
import { Validator, describeIssues } from '../validation/validator.ts';
import type { ConfigFile } from './config-file.ts';

/** The keys of the config that every bin reads. */
export const configShape = {
  $schema: z.string().optional(),
  plugins: z
    .record(
      z.string(),
      z.union([z.boolean(), z.looseObject({})], {
        error: 'expected its settings in { }, or false',
      }),
    )
    .default({})
    .describe('Settings by plugin: a built-in, a path or a package. false turns one off.'),
  http: httpSchema.default({}),
  limits: limitsSchema.prefault({}),
};

/** Checks a config whose variables are expanded. */
export async function checkConfig<Config>(
  schema: z.ZodType<Config>,
  data: unknown,
  file: ConfigFile,
) {
  const checked = await new Validator<Config>(schema).readSettings(data);
  if (checked.issues) throw new StartupError(`${file.path}: ${describeIssues(checked.issues)}`);
  return checked.value;
}

/** Splits a plugin's entry into its own settings and the `prefix`, which is the server's. */
export function pluginSettings(key: string, entry: unknown) {
  const { prefix, ...config }: Record<string, unknown> = isRecord(entry) ? entry : {};
  if (prefix === undefined || (typeof prefix === 'string' && /^[\w-]{0,32}$/.test(prefix))) {
    return { prefix, config };
  }
  throw new StartupError(`"plugins.${key}.prefix": use at most 32 letters, digits, "_" or "-".`);
}
