import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { onTestFinished } from 'vitest';

/** A suite skips when something it needs is absent, except in CI, where that is a failure. */
export function optional(path, what) {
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

/**
 * A loopback port that nothing listens on. It lies below the ports that the system hands out, which
 * another test's socket could take before the server starts, or while it restarts.
 */
export async function freePort() {
  const port = randomInt(12_000, 32_000);
  const server = createServer().listen(port, '127.0.0.1');
  try {
    await once(server, 'listening');
  } catch (error) {
    if (error.code === 'EADDRINUSE') return freePort();
    throw error;
  }
  await once(server.close(), 'close');
  return port;
}
