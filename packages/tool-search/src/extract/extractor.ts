import { WorkerPool } from '@plugdeck/core/process';
import type { Owner } from '../owner.ts';
import type { ExtractJob, Extracted, FileJob, PageJob } from './jobs.ts';

const TIMEOUT_MS = 25_000;

/** Parses pages and files in child processes, so that a heavy one stalls nothing else. */
export class Extractor {
  readonly #pool: WorkerPool<ExtractJob, unknown>;

  constructor(file: URL) {
    this.#pool = new WorkerPool({ file, size: 4, spare: 2, queue: 32, memoryMb: 768 });
  }

  extract(job: FileJob | PageJob, { signal, caller }: Partial<Owner> = {}) {
    return this.#pool.run(job, { signal, caller, timeoutMs: TIMEOUT_MS }) as Promise<Extracted>;
  }

  async robotsAllow(rules: string, url: string, { signal, caller }: Owner) {
    const job = { kind: 'robots', rules, url } as const;
    return (await this.#pool.run(job, { signal, caller, timeoutMs: TIMEOUT_MS })) === true;
  }

  close() {
    this.#pool.close();
  }
}
