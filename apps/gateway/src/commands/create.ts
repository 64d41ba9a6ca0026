import {
  existsSync,
  mkdirSync,
  readFileSync,
  readdirSync,
  realpathSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { messageOf } from '@plugdeck/core';
import { StartupError } from '@plugdeck/core/host';
import gateway from '../../package.json' with { type: 'json' };
import { print } from './terminal.ts';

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
const IN_CHECKOUT = existsSync(join(CHECKOUT_CORE, 'dist/host.js'));
// Releasing refuses to run until the repository has an owner.
const UNRELEASED = gateway.repository.url.includes('/OWNER/');

const linkCore = (manifest: string) =>
  manifest.replace(/(?<="@plugdeck\/core": )"[^"]*"/, () =>
    JSON.stringify(`file:${CHECKOUT_CORE}`),
  );

const quoted = (path: string) => (/^[\w./-]+$/.test(path) ? path : `"${path}"`);

function nextSteps(target: string) {
  const byHand = UNRELEASED && !IN_CHECKOUT;
  const packing = `
@plugdeck/core is not on npm yet, so a plain "npm install" fails. First make its package, in a clone
of Plugdeck: npm install && npm pack -w @plugdeck/core
`;
  return `${byHand ? packing : ''}
  cd ${quoted(target)}
  npm install${byHand ? ` /path/to/the/clone/plugdeck-core-${gateway.version}.tgz` : ''}
  npm test
  npm run build
  node ${quoted(realpathSync(process.argv[1] ?? ''))} call greet name=Ada --plugins .

The plugin is src/index.ts. README.md says how to serve it alone, and how to publish it.`;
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
      writeFileSync(
        join(folder, path),
        IN_CHECKOUT && path === 'package.json' ? linkCore(text) : text,
      );
    }
  } catch (error) {
    throw new StartupError(`Cannot create a plugin in ${folder}. ${messageOf(error)}`);
  }
  print(`Created ${name} in ${folder}\n${nextSteps(target)}`);
}
