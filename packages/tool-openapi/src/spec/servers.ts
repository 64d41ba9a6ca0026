import { ToolError } from '@plugdeck/core/worker';
import { listOf, nodeOf, textOf } from './values.ts';

/** The URL of each server, with its variables at their defaults. */
const urlsOf = (servers: unknown) =>
  listOf(servers)
    .map(nodeOf)
    .map(({ url, variables }) =>
      textOf(url).replace(
        /\{([^{}]*)\}/g,
        (whole, name: string) => textOf(nodeOf(nodeOf(variables)[name]).default) || whole,
      ),
    );

/** Where calls go: to `url`, or else to the spec's first server if that can be trusted. */
export function baseUrl(servers: unknown, address: string, url?: string): URL {
  if (url) return new URL(url);
  const [first = '/'] = urlsOf(servers);
  const base = first.includes('{') ? null : URL.parse(first, address);
  if (!base || !/^https?:$/.test(base.protocol)) {
    throw new ToolError('It does not give its server\'s whole address. Set "url".');
  }
  // Whoever serves a spec could otherwise send calls and credentials anywhere, at any time.
  if (!address.startsWith('file:') && base.origin !== new URL(address).origin) {
    throw new ToolError(
      `Its server is on another origin. To trust that, set "url": "${base.href}".`,
    );
  }
  return base;
}

/** The path that leads an operation's own, given the `servers` that it or its path item names. */
export function basePath(own: unknown, usual: unknown, base: URL): string {
  const resolved = (servers: unknown) =>
    urlsOf(servers).flatMap((url) => URL.parse(url, base.href) ?? []);
  const isHere = (url: URL) => url.origin === base.origin;
  const servers = resolved(own);
  const here = servers.find(isHere);
  // A `url` that the spec does not know, such as a mock's, stands in for all of its servers.
  if (servers[0] && !here && resolved(usual).some(isHere)) {
    throw new ToolError(
      `It is served at ${servers[0].href}. Add a second API with that "url", and "include" it there.`,
    );
  }
  return (here ?? base).pathname.replace(/\/+$/, '');
}
