import type { Kernel } from '../kernel/kernel.ts';
import { messageOf } from '../plugin/tool-error.ts';
import { nextToEvict } from '../sharing/eviction.ts';
import { Records, type Storage } from '../storage/records.ts';
import { TASK_FORMAT, type TaskRecord, endedWith, failure, msLeft } from './record.ts';

interface Kept {
  record: TaskRecord;
  /** Of its result or error. Nothing once that is dropped. */
  bytes: number;
  /** Whether its caller has fetched it. */
  read: boolean;
  /** Says whether the storage took it. */
  saved: Promise<boolean>;
  expiry: NodeJS.Timeout;
}

const DROPPED = failure(
  'This task ran to its end, but its result was dropped for lack of room (limits.taskBytes). ' +
    'Anything that it changed stays changed.',
);

/**
 * The tasks that have ended here, in memory and in the storage, and through the storage those of
 * other processes. When it is full, the caller who holds the most loses one, a fetched one first.
 */
export class TaskArchive {
  readonly #kernel: Kernel;
  readonly #records: Records<TaskRecord>;
  readonly #kept = new Map<string, Kept>();

  constructor(kernel: Kernel, storage?: Storage) {
    this.#kernel = kernel;
    this.#records = new Records(storage, TASK_FORMAT);
  }

  async get(id: string, owner: string): Promise<TaskRecord | undefined> {
    const kept = this.#kept.get(id);
    const record = kept?.record ?? (await this.#records.get(id));
    if (record?.owner !== owner) return undefined;
    if (kept) kept.read = true;
    return record;
  }

  keep(record: TaskRecord): void {
    const { taskId } = record.task;
    const bytes = Buffer.byteLength(JSON.stringify(record));
    const expiry = setTimeout(() => this.#kept.delete(taskId), msLeft(record)).unref();
    this.#kept.set(taskId, { record, bytes, read: false, saved: this.save(record), expiry });
    const total = () => this.#kept.values().reduce((sum, kept) => sum + kept.bytes, 0);
    while (total() > this.#kernel.limits.taskBytes) {
      const kept = this.#leastWanted((one) => one.bytes);
      if (!kept) return;
      kept.record = endedWith(kept.record, DROPPED);
      kept.bytes = 0;
      kept.saved = this.save(kept.record);
    }
  }

  /** Forgets tasks until at most `count` are left. */
  shrinkTo(count: number): void {
    while (this.#kept.size > count) {
      const kept = this.#leastWanted(() => 1);
      if (!kept) return;
      const { taskId } = kept.record.task;
      clearTimeout(kept.expiry);
      this.#kept.delete(taskId);
      this.#records.delete(taskId).catch((error: unknown) => this.#warn(error));
    }
  }

  /** Writes a record to the storage, and says whether that worked. */
  async save(record: TaskRecord): Promise<boolean> {
    // A shutdown waits for this as for a call, so no replica reads an ended task as cut off.
    const writing = { cancel() {} };
    this.#kernel.running.add(writing);
    try {
      await this.#records.set(record.task.taskId, record, msLeft(record));
      return true;
    } catch (error) {
      this.#warn(error);
      return false;
    } finally {
      this.#kernel.running.delete(writing);
    }
  }

  /** Waits for the writes under way, and tries those that failed once more. */
  async flush(): Promise<void> {
    const all = [...this.#kept.values()];
    await Promise.all(all.map(async ({ saved, record }) => (await saved) || this.save(record)));
  }

  #leastWanted(weightOf: (kept: Kept) => number) {
    const readFirst = [...this.#kept.values()].sort((a, b) => Number(b.read) - Number(a.read));
    return nextToEvict(readFirst, {
      callerOf: ({ record }) => record.owner,
      weightOf,
      mayEvict: (kept) => weightOf(kept) > 0,
    });
  }

  #warn(error: unknown) {
    const message = 'A task could not be stored, and may not outlive a restart.';
    this.#kernel.log.warn(message, { cause: messageOf(error) });
  }
}
