import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import mysql from 'mysql2/promise';
import { makeCertificates, runIn, serverFolder, supervise } from './database-server.ts';
import { findProgram, freePort } from './environment.ts';

/** Where `mariadbd` is, or nothing if MariaDB is not installed. */
export const mariadbProgram = findProgram('mariadbd');

/**
 * A throwaway MariaDB on loopback, or MySQL if `mysqld` is that program's path. `url` logs in as an
 * administrator, with a password, to the database `test`, and `sql(text)` runs statements over a
 * connection of its own and gives the last one's rows.
 */
export async function startMariadb({ tls = false, mysqld } = {}) {
  const [folder, port] = await Promise.all([serverFolder(), freePort()]);
  const password = 'my/S3cret@pass';
  const shared = [
    '--no-defaults',
    `--datadir=${join(folder, 'data')}`,
    '--innodb-flush-log-at-trx-commit=0',
    ...(mysqld ? [] : ['--innodb-log-file-size=8M', '--innodb-buffer-pool-size=64M']),
  ];
  if (mysqld) await runIn(folder, mysqld, [...shared, '--initialize-insecure']);
  else await runIn(folder, findProgram('mariadb-install-db'), [...shared, '--skip-test-db']);
  const init = join(folder, 'init.sql');
  await writeFile(
    init,
    `CREATE DATABASE IF NOT EXISTS test CHARACTER SET utf8mb4;
     CREATE USER IF NOT EXISTS admin IDENTIFIED BY '${password}';
     GRANT ALL ON *.* TO admin WITH GRANT OPTION;\n`,
  );
  const certificates = tls ? await makeCertificates(folder) : undefined;
  const socketPath = join(folder, 'socket');

  async function sql(text) {
    const login = { socketPath, user: 'admin', password, database: 'test' };
    const client = await mysql.createConnection({ ...login, multipleStatements: true });
    try {
      const [rows] = await client.query({ sql: `DO 0; ${text}`, rowsAsArray: true });
      return rows.at(-1);
    } finally {
      client.destroy();
    }
  }

  const server = await supervise({
    folder,
    program: mysqld ?? mariadbProgram,
    args: [
      ...shared,
      '--bind-address=127.0.0.1',
      `--port=${port}`,
      `--socket=${socketPath}`,
      `--init-file=${init}`,
      '--skip-name-resolve',
      '--secure-file-priv=',
      ...(mysqld ? ['--mysqlx=off', '--skip-log-bin'] : []),
      ...(tls ? [`--ssl-cert=${certificates.cert}`, `--ssl-key=${certificates.key}`] : []),
    ],
    signal: 'SIGTERM',
    probe: () => sql('select 1'),
  });
  const url = `mysql://admin:${encodeURIComponent(password)}@127.0.0.1:${port}/test`;
  return { ...server, url, port, password, folder, socketPath, certificates, sql };
}
