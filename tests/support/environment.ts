import { existsSync } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { onTestFinished } from 'vitest';

/** A suite skips when something it needs is absent, except in CI, where that is a failure. */
function optional(path, what) {
  if (!path && process.env.CI) throw new Error(`${what} is missing, and CI may not skip a suite.`);
  return path;
}

/** The path of an installed program, looked for on PATH and then in `folders`. */
export function findProgram(name, folders = []) {
  const path = [...process.env.PATH.split(delimiter), '/usr/sbin', ...folders]
    .map((folder) => join(folder, name))
    .find((candidate) => existsSync(candidate));
  return optional(path, name);
}

/** A path in the folder of protocol schemas and recordings that PLUGDECK_FIXTURES names. */
export function findFixture(path) {
  const folder = process.env.PLUGDECK_FIXTURES;
  return optional(folder && join(folder, path), 'PLUGDECK_FIXTURES');
}

/** An empty folder that is removed when the running test ends. */
export async function scratchFolder() {
  const folder = await mkdtemp(join(tmpdir(), 'plugdeck-'));
  onTestFinished(() => rm(folder, { recursive: true, force: true }));
  return folder;
}

/** A loopback port that nothing listens on. */
export async function freePort() {
  const server = createServer();
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  const { port } = server.address();
  await new Promise((resolve) => server.close(resolve));
  return port;
}
