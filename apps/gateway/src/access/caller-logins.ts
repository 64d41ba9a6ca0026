import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import {
  type HttpOptions,
  StartupError,
  type Storage,
  isLoopback,
  readTextFile,
  saveFile,
  userFolder,
} from '@plugdeck/core/host';
import { CallerLogins, type Exclusively, Vault } from '@plugdeck/upstream/caller-logins';
import type { Config } from '../config.ts';
import type { Gateway } from '../gateway.ts';
import { principalOf } from './identify.ts';

/** What callers' sign-ins need of a server that is being started. */
interface Surroundings {
  storage: Storage;
  /** Only among replicas. */
  exclusively?: Exclusively;
  options: HttpOptions;
  /** The address of `/mcp`, once it listens. */
  listening: () => string;
}

function lackIn(config: Config, { host = '127.0.0.1', publicUrl }: HttpOptions) {
  if (!config.console) return 'the console, where callers sign in. Remove "console": false';
  if (!publicUrl && !isLoopback(host)) return '"http.publicUrl", the address that browsers come by';
  if (config.redis && !config.cluster.secret)
    return '"cluster.secret", so that the tokens in Redis are not encrypted with a key in Redis';
  return undefined;
}

/** This machine's secret. It lies in the config folder, apart from the data that it encrypts. */
function localSecret() {
  const path = join(userFolder(), 'logins', 'secret');
  if (!existsSync(path)) saveFile(path, randomBytes(32).toString('hex'), { secret: true });
  return readTextFile(path).trim();
}

/** Lets each caller sign in to the servers with `oauth.perCaller`. */
export function startCallerLogins(
  { config, upstreams }: Gateway,
  { storage, exclusively, options, listening }: Surroundings,
): CallerLogins {
  let secret: string | undefined;
  const secretOnce = () => {
    const lack = lackIn(config, options);
    if (lack) throw new StartupError(`"oauth.perCaller" needs ${lack}.`);
    return (secret ??= config.cluster.secret ?? localSecret());
  };
  // Under --watch such a server may also come later. Its callers then get the same error.
  if (upstreams.perCaller().length > 0) secretOnce();
  const baseUrl = () => (options.publicUrl ?? listening()).replace(/(?:\/mcp)?\/?$/, '');
  const logins = new CallerLogins(
    new Vault(storage, secretOnce, exclusively),
    principalOf,
    baseUrl,
  );
  upstreams.callers.storeOf = (caller, name, settings) => logins.storeOf(caller, [name, settings]);
  return logins;
}
