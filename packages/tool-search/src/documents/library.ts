import { setTimeout as pause } from 'node:timers/promises';
import type { Call, Caller } from '@plugdeck/core';
import { WorkerPool } from '@plugdeck/core/process';
import { DOCUMENTS_WORKER, EXTRACT_WORKER } from '../worker-files.ts';
import type {
  Coverage,
  DocumentsJob,
  ListJob,
  ListedFile,
  Listing,
  LocateJob,
  Matches,
  SearchJob,
  Setup,
} from './jobs.ts';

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
  async search(search: Pick<SearchJob, 'query' | 'folder' | 'limit'>, call: Call) {
    const giveUpAt = performance.now() + this.waitMs;
    let reported = -1;
    for (let refresh = true; ; refresh = false) {
      const partial = performance.now() >= giveUpAt;
      const answer = await this.#search({ ...search, refresh, partial }, call.caller);
      const { indexed, pending } = answer;
      if (partial || pending === 0) return answer;
      const percent = Math.floor((100 * indexed) / (indexed + pending));
      if (percent > reported) call.progress((reported = percent), 100, 'Indexing the folders');
      await pause(POLL_MS, undefined, { signal: call.signal });
    }
  }

  locate(path: string, caller?: Caller) {
    return this.#run<ListedFile | undefined>({ kind: 'locate', path }, caller);
  }

  list(page: Omit<ListJob, 'kind'>, caller: Caller) {
    return this.#run<Listing>({ kind: 'list', ...page }, caller);
  }

  close() {
    this.#pool.close();
  }

  #search(search: Omit<SearchJob, 'kind'>, caller?: Caller) {
    return this.#run<Coverage & Matches>({ kind: 'search', ...search }, caller);
  }

  // No signal goes to the pool: an abort would kill the process, and the index with it.
  #run<Answer>(job: SearchJob | LocateJob | ListJob, caller?: Caller) {
    return this.#pool.run({ ...job, setup: this.#setup }, { caller }) as Promise<Answer>;
  }
}
