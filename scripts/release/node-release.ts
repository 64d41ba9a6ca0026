// Node's own release files, for the desktop bundles.
import assert from 'node:assert/strict';
import { hash } from 'node:crypto';
import { mkdtempDisposableSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { sh } from './shell.ts';

const RELEASES = process.env.NODEJS_ORG_MIRROR ?? 'https://nodejs.org/dist';

/** The folder in the archive of this Node's version for a platform, such as `darwin-arm64`. */
export const releaseName = (platform: string) =>
  `node-${process.version}-${platform.replace('win32', 'win')}`;

async function download(file: string) {
  const response = await fetch(`${RELEASES}/${process.version}/${file}`);
  assert.ok(response.ok, `${response.url} answered ${response.status}.`);
  return Buffer.from(await response.arrayBuffer());
}

/** Puts a platform's Node, of the version that runs this, and its licence into `folder`. */
export async function addNode(platform: string, folder: string): Promise<void> {
  const name = releaseName(platform);
  const [file, unpack, program, target] = platform.startsWith('win32')
    ? [`${name}.zip`, 'unzip -q', 'node.exe', 'node.exe']
    : [`${name}.tar.gz`, 'tar -xf', 'bin/node', 'node'];
  const [archive, sums] = await Promise.all([download(file), download('SHASUMS256.txt')]);
  assert.ok(sums.includes(`${hash('sha256', archive)}  ${file}`), `${file} has a wrong checksum.`);
  using scratch = mkdtempDisposableSync(join(folder, 'node-'));
  writeFileSync(join(scratch.path, file), archive);
  await sh(`${unpack} ${file} ${name}/${program} ${name}/LICENSE`, scratch.path);
  renameSync(join(scratch.path, name, program), join(folder, target));
  renameSync(join(scratch.path, name, 'LICENSE'), join(folder, 'LICENSE.node'));
}
