import { type Deck, ToolError, didYouMean, messageOf } from '@plugdeck/core';
import { parseAddress } from './address.ts';
import { type Config, type SourceSettings, sourceSettings } from './config.ts';
import { Source } from './source.ts';

const URL_KEYS = {
  DB_HOST: 'host',
  DB_PORT: 'port',
  DB_USER: 'user',
  DB_PASSWORD: 'password',
  DB_NAME: 'dbname',
  DB_SSLMODE: 'sslmode',
  DB_SSLROOTCERT: 'sslrootcert',
};

function urlFromParts(env: Deck['env']) {
  const query = new URLSearchParams();
  for (const [variable, key] of Object.entries(URL_KEYS)) {
    const value = key === 'password' ? env[variable] : env[variable]?.trim();
    if (value) query.set(key, value);
  }
  return query.size > 0 ? `postgres:///?${query.toString()}` : undefined;
}

/** The configured sources, else the one that the environment names, else the sample. */
export function sourcesOf(deck: Deck, config: Config): Source[] {
  const create = (name: string, settings: SourceSettings, origin: string) => {
    try {
      const address = parseAddress(settings.url, (path) => deck.resolvePath(path));
      if ('password' in address && address.password) {
        deck.secret(address.password);
        deck.secret(encodeURIComponent(address.password));
      }
      if (address.kind === 'files' && settings.write) {
        throw new ToolError('data files are only read, so leave out "write".');
      }
      return new Source(name, address, settings);
    } catch (error) {
      throw new ToolError(`Cannot use ${origin}: ${messageOf(error)}`);
    }
  };

  const configured = Object.entries(config.sources).map(([name, settings]) => {
    if (/^[\w-]{1,64}$/.test(name)) return create(name, settings, `the url of source "${name}"`);
    throw new ToolError("A source's name takes up to 64 letters, digits, _ and -.");
  });
  if (configured.length > 0) return configured;

  // A gateway inherits its environment, which may point at production without anyone meaning it.
  const env = deck.named ? deck.env : {};
  const whole = env.DATABASE_URL?.trim();
  const url = whole || urlFromParts(env);
  if (url) {
    const origin = whole ? 'DATABASE_URL' : 'the DB_ variables';
    return [create('default', sourceSettings.parse({ url }), origin)];
  }
  const sample = sourceSettings.parse({ url: '', description: 'a made-up sample shop' });
  return [new Source('sample', { kind: 'sqlite' }, sample)];
}

/** The source with this name. The name may be left out when there is only one. */
export function pickSource(sources: readonly Source[], name: string | undefined): Source {
  const found = sources.filter((source) => !name || source.name === name);
  if (found.length === 1 && found[0]) return found[0];
  const names = sources.map((source) => source.name);
  const problem = !name
    ? 'Name a source.'
    : `There is no source "${name}".${didYouMean(name, names)}`;
  throw new ToolError(`${problem} The sources are: ${names.join(', ')}.`);
}

/** A call's deadline: the longest time limit, and time to connect and to wait for a turn. */
export const deadlineMs = (sources: readonly Source[]): number =>
  (Math.max(...sources.map(({ settings }) => settings.timeoutSeconds)) + 30) * 1000;
