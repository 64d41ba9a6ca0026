import { isDeepStrictEqual } from 'node:util';
import {
  CLIENTS,
  type ClientId,
  type Entry,
  type FoundServer,
  isGateway,
  recordAt,
  translate,
  valueAt,
  wordsOf,
} from '@plugdeck/clients';
import { isToolError } from '@plugdeck/core';
import { Secrets, checkConfig, expandVariables, isLoopback } from '@plugdeck/core/host';
import * as z from 'zod';
import { isDisabled, upstreamShape } from '@plugdeck/upstream';

/** What becomes of one of a client's servers. */
export interface Outcome {
  name: string;
  /** What to write, if anything. */
  entry?: Entry;
  said: string;
  /** Whether the user still lacks this server. */
  failed?: boolean;
}

/** Whether an entry reaches this gateway over HTTP, directly or through a bridge. */
function pointsHere(entry: Entry, config: unknown) {
  const { port = 3001, publicUrl } = recordAt(config, ['http']);
  const urlOf = (text: unknown) => (typeof text === 'string' ? URL.parse(text) : null);
  const bridge = wordsOf(entry).some((word) => word.includes('mcp-remote')) ? wordsOf(entry) : [];
  return [entry.url, entry.httpUrl, ...bridge]
    .map(urlOf)
    .some(
      (url) =>
        url &&
        ((isLoopback(url.hostname) && Number(url.port) === Number(port)) ||
          url.href.replace(/\/(?:mcp|sse)?\/?$/, '') ===
            urlOf(publicUrl)?.href.replace(/\/(?:mcp)?$/, '')),
    );
}

/** The variables that an entry needs and that are not set. */
function unsetIn(entry: Entry) {
  const needed = JSON.stringify(entry).matchAll(/(?<!\$)\$\{(?:env:)?([A-Za-z_]\w*)\}/g);
  return [...new Set([...needed].map(([, name = '']) => name))].filter(
    (name) => !(name in process.env),
  );
}

/** Decides whether one server goes into Plugdeck's `config`. Nothing that it adds stops start-up. */
export async function planImport(
  id: ClientId,
  { name, entry: theirs, refusedBy }: FoundServer,
  config: unknown,
  project?: string,
): Promise<Outcome> {
  if (isGateway(name, theirs) || pointsHere(theirs, config))
    return { name, said: 'left out: it is Plugdeck itself' };
  try {
    const translated = {
      ...translate(id, theirs, project),
      ...(refusedBy && { disabled: true }),
      personal: true,
    };
    const unset = unsetIn(translated);
    const waits = unset.length > 0 && !isDisabled(translated);
    const entry = waits ? { ...translated, disabled: true } : translated;
    const present = valueAt(config, ['mcpServers', name]);
    if (present !== undefined) {
      const marked = { ...recordAt(config, ['mcpServers', name]), personal: true };
      const same = [entry, translated].some((one) => isDeepStrictEqual(one, marked));
      return {
        name,
        said: same ? 'already there' : 'left out: the config has another server of that name',
      };
    }
    if (!isDisabled(entry)) {
      const data = expandVariables({ mcpServers: { [name]: entry } }, process.env, new Secrets());
      const file = { path: CLIENTS[id].title, exists: true, folder: '', data: {} };
      await checkConfig(z.object(upstreamShape), data, file);
    }
    const off = waits
      ? `: set ${unset.join(' and ')}, then remove its "disabled"`
      : `, as in the client${refusedBy ? ` (${refusedBy})` : ''}`;
    return { name, entry, said: isDisabled(entry) ? `copied, and turned off${off}` : 'copied' };
  } catch (error) {
    if (!isToolError(error)) throw error;
    return { name, failed: true, said: `left out: ${error.message}` };
  }
}
