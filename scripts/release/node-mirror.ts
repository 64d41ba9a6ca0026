import { hash } from 'node:crypto';
import { once } from 'node:events';
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { basename, join } from 'node:path';
import { releaseName } from './node-release.ts';
import { sh } from './shell.ts';

/** The platform that this runs on, as the desktop bundles name it. */
export const THIS_PLATFORM = `${process.platform}-${process.arch}`;

/** Serves the running Node on loopback, laid out as nodejs.org lays out a release. */
export async function startNodeMirror(folder: string) {
  const name = releaseName(THIS_PLATFORM);
  const file = `${name}.tar.gz`;
  cpSync(process.execPath, join(folder, name, 'bin/node'));
  writeFileSync(join(folder, name, 'LICENSE'), "In place of Node's licence.");
  await sh(`tar -cf - ${name} | gzip -1 > ${file}`, folder);
  const archive = readFileSync(join(folder, file));
  const files = new Map<string, Buffer | string>([
    [file, archive],
    ['SHASUMS256.txt', `${hash('sha256', archive)}  ${file}\n`],
  ]);
  const server = createServer(({ url = '' }, response) => {
    const body = files.get(basename(url));
    response.writeHead(body ? 200 : 404).end(body);
  }).listen(0, '127.0.0.1');
  await once(server.unref(), 'listening');
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}
