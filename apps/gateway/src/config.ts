import {
  type ConfigFile,
  type Secrets,
  checkConfig,
  configShape,
  expandVariables,
  readConfigFile,
} from '@plugdeck/core/host';
import * as z from 'zod';
import { accessShape } from './access/settings.ts';
import { clusterShape } from './cluster/settings.ts';
import { contextShape } from './context/settings.ts';
import { logSchema } from './observe/settings.ts';
import { checkTurnedOff } from './turned-off.ts';
import { upstreamShape, withoutIdleServers } from '@plugdeck/upstream';

/** The gateway's config file. Each plugin checks its own settings. */
export const configSchema = z.strictObject({
  ...configShape,
  ...upstreamShape,
  ...contextShape,
  ...accessShape,
  ...clusterShape,
  log: logSchema.prefault({}),
  console: z.boolean().default(true).describe('Serve the web console at / over HTTP.'),
});

/** A checked config, with its variables expanded. */
export type Config = z.output<typeof configSchema>;

/** Reads and checks the config that the flag, the environment or the user's folder gives. */
export async function loadConfig(
  flag: string | undefined,
  secrets: Secrets,
  only?: string[],
  env = process.env,
): Promise<{ file: ConfigFile; config: Config }> {
  const file = readConfigFile(flag, env);
  const expanded = expandVariables(withoutIdleServers(file.data, only), env, secrets);
  const config = await checkConfig(configSchema, expanded, file);
  checkTurnedOff(config, file);
  return { file, config };
}
