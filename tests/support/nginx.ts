import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { inRepository } from '../../scripts/launch.ts';
import { serverFolder, supervise } from './database-server.ts';
import { findProgram, freePort } from './environment.ts';

/** Where nginx is installed, if it is. */
export const nginx = findProgram('nginx');

/** nginx on the files in deploy/, with only their ports changed, until the test ends. */
export async function startNginx([first, second]) {
  const [folder, port] = [await serverFolder(), await freePort()];
  const ports = { 8080: `127.0.0.1:${port}`, 3001: first, 3002: second };
  const shipped = ['plugdeck', 'replicas']
    .map((name) => readFileSync(inRepository(`deploy/nginx/${name}.conf`), 'utf8'))
    .join('')
    .replace(/8080|3001|3002/g, (old) => ports[old]);
  const temporary = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi']
    .map((kind) => `${kind}_temp_path ${kind};`)
    .join(' ');
  writeFileSync(
    join(folder, 'nginx.conf'),
    `daemon off; pid nginx.pid; events {} http { access_log off; ${temporary}\n${shipped} }`,
  );
  const url = `http://127.0.0.1:${port}/mcp`;
  const server = await supervise({
    folder,
    program: nginx,
    args: ['-p', folder, '-c', 'nginx.conf', '-e', 'stderr'],
    signal: 'SIGTERM',
    probe: () => fetch(new URL('/health', url)),
  });
  onTestFinished(() => server.stop());
  return url;
}
