import { hash } from 'node:crypto';
import { writeFile } from 'node:fs/promises';
import { fixture, serveGateway, withConfig } from './gateway.ts';

/** The plugin whose tools make the console do all that it can. */
export const LAB = fixture('console-plugin.js');

/** A key's entry in the config. */
export const key = (secret, profile) => ({ sha256: hash('sha256', secret), profile });

/** An administrator, and a guest who may only read. */
export const ACCESS = {
  auth: { keys: { ops: key('key-of-ops', 'admin'), guest: key('key-of-guest', 'reader') } },
  profiles: { admin: { admin: true }, reader: { readOnly: true } },
};

export const bearer = (secret) => ({ authorization: `Bearer ${secret}` });

/** Serves the lab plugin and those that `config` names, so that no other can reach the internet. */
export async function serve(config = {}, options = {}) {
  const plugins = { [LAB]: {}, ...config.plugins };
  const flags = await withConfig({ ...config, plugins });
  const only = Object.keys({ ...plugins, ...config.mcpServers }).join();
  const gateway = await serveGateway([...flags, '--plugins', only], options);
  const { origin, port } = new URL(gateway.url);
  return {
    ...gateway,
    home: `${origin}/`,
    /** Rewrites the config, which the gateway follows. */
    configure: (next) => writeFile(flags[1], JSON.stringify({ ...next, plugins })),
    /** Starts another gateway at the same address, once this one has ended. */
    restart: (next = config) => serve(next, { port: Number(port) }),
  };
}
