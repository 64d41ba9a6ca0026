import type { Call } from '@plugdeck/core';
import type { LoadingCache } from '@plugdeck/core/outbound';

/** Whose request this is, so that callers take turns at a busy host. Shared work counts as its first asker's. */
export type Asker = Pick<Call, 'signal'> & Partial<Pick<Call, 'caller'>>;

/** A cached value. Its load has the cache's own signal, which aborts once every asker has left. */
export const cached = <Value extends {}>(
  cache: LoadingCache<Value>,
  key: string,
  load: (shared: Asker) => Promise<Value>,
  { signal, caller }: Asker,
) => cache.get(key, (shared) => load({ signal: shared, caller }), signal);
