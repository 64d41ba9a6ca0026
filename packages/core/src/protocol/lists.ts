import { ProtocolError, ProtocolErrorCode } from '@modelcontextprotocol/server';
import type { Kernel } from '../kernel/kernel.ts';
import { MODERN, itemFor } from './revisions.ts';

type Item = { name?: string; uri?: string; uriTemplate?: string };

// A cursor names the last item sent, so that a change between pages cannot skip or repeat another.
const cursorOf = ({ uri, uriTemplate, name = '' }: Item) =>
  Buffer.from(uri ?? uriTemplate ?? name).toString('base64url');

/** How a client may cache a list: privately, because what it holds depends on who asks. */
export const cacheFields = ({ limits }: Kernel, revision: string) =>
  revision >= MODERN
    ? { ttlMs: limits.listCacheSeconds * 1000, cacheScope: 'private' as const }
    : {};

/** One page of a list, and the fields that go beside it. */
export function pageOf<Listed extends Item>(
  kernel: Kernel,
  revision: string,
  all: readonly Listed[],
  cursor?: string,
) {
  const start = cursor ? all.findIndex((item) => cursorOf(item) === cursor) + 1 : 0;
  if (cursor && start === 0) {
    const message = 'Invalid cursor: it is not from this list, or the list changed. List again.';
    throw new ProtocolError(ProtocolErrorCode.InvalidParams, message);
  }
  const items = all.slice(start, start + kernel.limits.pageSize);
  const last = start + items.length < all.length ? items.at(-1) : undefined;
  return {
    items: items.map((item) => itemFor(revision, item)),
    ...(last && { nextCursor: cursorOf(last) }),
    ...cacheFields(kernel, revision),
  };
}
