import { randomBytes } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import type { Caller } from '../plugin/call.ts';
import { ToolError } from '../plugin/tool-error.ts';
import { nextToEvict } from '../sharing/eviction.ts';
import type { Limits } from './limits.ts';

type Kept = LRUCache<string, { value: unknown }>;

/**
 * The one bounded, expiring store of what callers come back for. When it is full, the caller who
 * holds the most loses its least recently used value, so a busy caller pushes out only its own.
 */
export class HandleStore {
  /** Names this process in every handle and session id, so that a replica can tell the owner. */
  readonly owner = randomBytes(4).toString('hex');
  readonly #limits: Limits;
  readonly #byCaller = new Map<string, Kept>();
  #parts = 0;

  constructor(limits: Limits) {
    this.#limits = limits;
  }

  /** A new unguessable id. */
  mint(): string {
    return `pd_${this.owner}_${randomBytes(16).toString('base64url')}`;
  }

  /** A part of the store whose handles mean nothing to any other part. */
  part<Value>() {
    const part = this.#parts++;
    const slot = (handle: string) => `${part} ${handle}`;
    return {
      put: ({ caller }: { caller: Caller }, value: Value, bytes: number, key = this.mint()) => {
        const { handles, handleBytes } = this.#limits;
        const size = Math.ceil(bytes) + key.length;
        if (size > handleBytes) {
          throw new ToolError('The answer is too large to keep for paging. Ask for less of it.');
        }
        const own = this.#of(caller).set(slot(key), { value }, { size });
        this.#shrink(own, 'calculatedSize', handleBytes);
        this.#shrink(own, 'size', handles);
        return key;
      },
      get: ({ caller }: { caller: Caller }, handle: string) =>
        this.#byCaller.get(caller.id)?.get(slot(handle))?.value as Value | undefined,
      /** Forgets a handle, and says whether it was there. */
      take: ({ caller }: { caller: Caller }, handle: string) => {
        const own = this.#byCaller.get(caller.id);
        return Boolean(own?.has(slot(handle)) && own.delete(slot(handle)));
      },
    };
  }

  /** Drops what a caller has kept, since its id may go to someone else. */
  forget({ id }: Caller): void {
    this.#byCaller.get(id)?.clear();
  }

  clear(): void {
    for (const kept of this.#byCaller.values()) kept.clear();
  }

  #of({ id }: Caller): Kept {
    const known = this.#byCaller.get(id);
    if (known) return known;
    for (const [other, kept] of this.#byCaller) if (kept.size === 0) this.#byCaller.delete(other);
    const { handleBytes: maxSize, handleSeconds } = this.#limits;
    const ttl = Math.ceil(handleSeconds * 1000);
    const fresh: Kept = new LRUCache({ maxSize, ttl, ttlAutopurge: true });
    this.#byCaller.set(id, fresh);
    return fresh;
  }

  /** Drops values until all callers together are within a limit, but not the newest of `own`. */
  #shrink(own: Kept, measure: 'size' | 'calculatedSize', limit: number) {
    const all = [...this.#byCaller];
    while (all.reduce((sum, [, kept]) => sum + kept[measure], 0) > limit) {
      const next = nextToEvict(all, {
        callerOf: ([id]) => id,
        weightOf: ([, kept]) => kept[measure],
        mayEvict: ([, kept]) => kept.size > (kept === own ? 1 : 0),
      });
      if (!next) return;
      next[1].pop();
    }
  }
}

/** The process that minted a handle, cursor, request state or session id. */
export function ownerOf(id: string): string | undefined {
  return /^pd_([\da-f]{8})_[\w-]{22}/.exec(id)?.[1];
}
