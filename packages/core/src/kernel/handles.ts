import { randomBytes } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import type { Caller } from '../plugin/call.js';
import { ToolError } from '../plugin/tool-error.js';
import type { Limits } from './limits.js';

/** The one bounded, expiring store of what callers come back for. */
export class HandleStore {
  /** Names this process in every handle and session id, so that a replica can tell the owner. */
  readonly owner = randomBytes(4).toString('hex');
  readonly #limits: Limits;
  #cache?: LRUCache<string, { value: unknown }>;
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
    const slot = ({ caller }: { caller: Caller }, handle: string) =>
      JSON.stringify([part, caller.id, handle]);
    return {
      put: (call: { caller: Caller }, value: Value, bytes: number, key = this.mint()) => {
        const { handles, handleBytes, handleSeconds } = this.#limits;
        const size = Math.ceil(bytes) + key.length;
        if (size > handleBytes) {
          throw new ToolError('The answer is too large to keep for paging. Ask for less of it.');
        }
        this.#cache ??= new LRUCache({
          max: handles,
          maxSize: handleBytes,
          ttl: Math.ceil(handleSeconds * 1000),
          ttlAutopurge: true,
        });
        this.#cache.set(slot(call, key), { value }, { size });
        return key;
      },
      get: (call: { caller: Caller }, handle: string) =>
        this.#cache?.get(slot(call, handle))?.value as Value | undefined,
      /** Forgets a handle, and says whether it was there. */
      take: (call: { caller: Caller }, handle: string) =>
        Boolean(this.#cache?.has(slot(call, handle)) && this.#cache.delete(slot(call, handle))),
    };
  }

  clear(): void {
    this.#cache?.clear();
  }
}

/** The process that minted a handle, cursor, request state or session id. */
export function ownerOf(id: string): string | undefined {
  return /^pd_([\da-f]{8})_[\w-]{22}/.exec(id)?.[1];
}
