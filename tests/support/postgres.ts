import { existsSync, readdirSync, realpathSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import pg from 'pg';
import { makeCertificates, runIn, serverFolder, supervise } from './database-server.ts';
import { findProgram, freePort, optional } from './environment.ts';

const DEBIAN = '/usr/lib/postgresql';
const versions = existsSync(DEBIAN) ? readdirSync(DEBIAN).reverse() : [];

/** Where `initdb` is, or nothing if PostgreSQL is not installed. */
export const postgresProgram = findProgram(
  'initdb',
  versions.map((version) => join(DEBIAN, version, 'bin')),
);

/** Where the hypopg extension of that PostgreSQL is, or nothing if it is not installed. */
export function findHypopg() {
  const root = join(dirname(realpathSync(postgresProgram ?? '.')), '..');
  const places = [join(root, 'lib'), join(root, 'lib/postgresql')];
  return optional(
    places.find((folder) => existsSync(join(folder, 'hypopg.so'))),
    'hypopg',
  );
}

/**
 * A throwaway PostgreSQL on loopback. `url` logs in as its administrator, with a password, and
 * `sql(text)` runs statements over a connection of its own and gives the last one's rows.
 */
export async function startPostgres({ tls = false, settings: more = {} } = {}) {
  const [folder, port] = await Promise.all([serverFolder(), freePort()]);
  const password = 'pg/S3cret@pass';
  await writeFile(join(folder, 'password'), password);
  await runIn(folder, postgresProgram, [
    ...'-D data -U admin -A scram-sha-256 --pwfile password -E UTF8 --locale C'.split(' '),
    '--no-sync',
    '--wal-segsize=1',
  ]);
  const certificates = tls ? await makeCertificates(folder) : undefined;
  const settings = {
    listen_addresses: '127.0.0.1',
    port,
    unix_socket_directories: folder,
    fsync: 'off',
    timezone: 'UTC',
    ...more,
    ...(tls && { ssl: 'on', ssl_cert_file: certificates.cert, ssl_key_file: certificates.key }),
  };
  const url = `postgres://admin:${encodeURIComponent(password)}@127.0.0.1:${port}/postgres`;

  async function sql(text) {
    const client = new pg.Client(url).on('error', () => {});
    try {
      await client.connect();
      return [await client.query({ text, rowMode: 'array' })].flat().at(-1).rows;
    } finally {
      await client.end();
    }
  }

  const server = await supervise({
    folder,
    program: join(dirname(realpathSync(postgresProgram)), 'postgres'),
    args: ['-D', 'data', ...Object.entries(settings).map(([key, value]) => `--${key}=${value}`)],
    signal: 'SIGINT',
    probe: () => sql('select 1'),
  });
  return { ...server, url, port, password, folder, certificates, sql };
}
