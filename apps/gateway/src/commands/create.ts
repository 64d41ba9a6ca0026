import { existsSync, mkdirSync, readFileSync, readdirSync, writeFileSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { messageOf } from '@plugdeck/core';
import { StartupError } from '@plugdeck/core/host';
import { print } from './terminal.js';

const STARTER = 'plugdeck-starter';

// Both are relative to the built gateway's folder.
const TEMPLATE = new URL('starter.json', import.meta.url);
const CHECKOUT_CORE = fileURLToPath(new URL('../../../packages/core', import.meta.url));

/** A folder's name as one that npm, the MCP registry and a URI's scheme all accept. */
function packageName(folder: string) {
  const words = basename(folder).normalize('NFD').replace(/\p{M}/gu, '').toLowerCase();
  const name = (words.match(/[a-z\d]+/g) ?? []).join('-').slice(0, 64);
  return /^[a-z]/.test(name) ? name : `plugin${name && '-'}${name}`;
}

// A checkout's core may be newer than any published one, so its plugins link to it.
function linkCore(manifest: string) {
  if (!existsSync(join(CHECKOUT_CORE, 'dist/host.js'))) return manifest;
  const link = JSON.stringify(`file:${CHECKOUT_CORE}`);
  return manifest.replace(/(?<="@plugdeck\/core": )"[^"]*"/, () => link);
}

/** Makes a new plugin package from the starter. */
export function createCommand(target: string): void {
  const folder = resolve(target);
  const name = packageName(folder);
  const files: Record<string, string> = JSON.parse(readFileSync(TEMPLATE, 'utf8'));
  try {
    mkdirSync(folder, { recursive: true });
    if (readdirSync(folder).some((one) => one !== '.git' && one !== '.DS_Store')) {
      throw new Error('It is not empty. Choose a new folder.');
    }
    for (const [path, template] of Object.entries(files)) {
      const text = template.replaceAll(STARTER, name);
      mkdirSync(dirname(join(folder, path)), { recursive: true });
      writeFileSync(join(folder, path), path === 'package.json' ? linkCore(text) : text);
    }
  } catch (error) {
    throw new StartupError(`Cannot create a plugin in ${folder}. ${messageOf(error)}`);
  }
  print(`Created ${name} in ${folder}

  cd ${/^[\w./-]+$/.test(target) ? target : `"${target}"`}
  npm install
  npm test
  npm run dev:http

The plugin is src/index.ts. README.md says how to add it to the gateway.`);
}
