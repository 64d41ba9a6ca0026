import { setTimeout as pause } from 'node:timers/promises';
import type { Call } from '@plugdeck/core';
import { WorkerPool } from '@plugdeck/core/process';
import { DOCUMENTS_WORKER, EXTRACT_WORKER } from '../worker-files.ts';
import type { Coverage, DocumentsJob, ListedFile, Matches, SearchJob, Setup } from './jobs.ts';

const POLL_MS = 25;

/** The server's side of the process that indexes the folders. */
export class Library {
  readonly #setup: Setup;
  readonly #pool: WorkerPool<DocumentsJob, unknown>;
  private readonly waitMs: number;

  constructor(folders: string[], waitMs: number, file = DOCUMENTS_WORKER) {
    this.waitMs = waitMs;
    this.#pool = new WorkerPool({ file, size: 1, memoryMb: 1024, idleMs: Infinity });
    this.#setup = { folders, extractWorker: EXTRACT_WORKER.href };
  }

  /** How far indexing has come. The first call of any method starts it. */
  coverage(): Promise<Coverage> {
    return this.#search({ query: '', limit: 0, refresh: true, partial: true });
  }

  /** Waits up to `waitMs` for pending files, then searches what there is. */
  async search(query: string, limit: number, call: Call) {
    const giveUpAt = performance.now() + this.waitMs;
    let reported = -1;
    for (let refresh = true; ; refresh = false) {
      const partial = performance.now() >= giveUpAt;
      const answer = await this.#search({ query, limit, refresh, partial });
      const { indexed, pending } = answer;
      if (partial || pending === 0) return answer;
      const percent = Math.floor((100 * indexed) / (indexed + pending));
      if (percent > reported) call.progress((reported = percent), 100, 'Indexing the folders');
      await pause(POLL_MS, undefined, { signal: call.signal });
    }
  }

  locate(path: string) {
    const job = { kind: 'locate', path, setup: this.#setup } as const;
    return this.#pool.run(job) as Promise<ListedFile | undefined>;
  }

  close() {
    this.#pool.close();
  }

  // No signal goes to the pool: an abort would kill the process, and the index with it.
  #search(search: Omit<SearchJob, 'kind'>) {
    const job = { kind: 'search', ...search, setup: this.#setup } as const;
    return this.#pool.run(job) as Promise<Coverage & Matches>;
  }
}
