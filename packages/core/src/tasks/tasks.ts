import {
  type InputResponses,
  ProtocolError,
  ProtocolErrorCode,
} from '@modelcontextprotocol/server';
import {
  type CreateTaskParams,
  type DetailedTask,
  InMemoryTaskStore,
  type Task,
  type TaskHandle,
} from '@modelcontextprotocol/server/ext/tasks';
import { ownerOf } from '../kernel/handles.ts';
import type { Kernel } from '../kernel/kernel.ts';
import type { Caller } from '../plugin/call.ts';
import type { Storage } from '../storage/records.ts';
import { TaskArchive } from './archive.ts';
import {
  CUT_OFF,
  type Ending,
  MAY_BE_DONE,
  type TaskRecord,
  endedWith,
  failure,
} from './record.ts';

/** A caller in words that are the same after a restart, and on every replica. */
export interface CallerIdentity {
  /** Who it is. A new key under an old name is someone else. */
  owner: string;
  /** It changes when what the caller may see does. */
  rights: string;
}

/** A task that has not ended, as an operator sees it. */
export interface RunningTask extends Pick<Task, 'taskId' | 'statusMessage' | 'createdAt'> {
  tool: string;
  caller: string;
  owner: string;
  /** Whether it waits for an answer from its client. */
  asking: boolean;
}

/** What tasks need in order to outlive their process. */
export interface TaskOptions {
  identify: (caller: Caller) => CallerIdentity;
  storage?: Storage;
  /** Whether another process still runs, given the name that it puts in its ids. Default: none does. */
  isAlive?: (process: string) => Promise<boolean>;
}

interface Running {
  caller: Caller;
  tool: string;
  record: TaskRecord;
  /** Holds this one task, with its status and open questions. Closing it stops the work. */
  store: InMemoryTaskStore;
}

// How long a task is kept beyond the longest time that it may run.
const KEPT_MS = 3_600_000;

const RIGHTS_CHANGED = failure(
  `Your key or rights changed after this task began, so it has no result for you. ${MAY_BE_DONE}`,
);

/** The tasks of one server. Each answers only to the caller who started it. */
export class Tasks {
  readonly #kernel: Kernel;
  readonly #identify: (caller: Caller) => CallerIdentity;
  readonly #isAlive: TaskOptions['isAlive'];
  readonly #archive: TaskArchive;
  readonly #running = new Map<string, Running>();

  constructor(kernel: Kernel, { identify, storage, isAlive }: TaskOptions) {
    this.#kernel = kernel;
    this.#identify = identify;
    this.#isAlive = isAlive;
    this.#archive = new TaskArchive(kernel, storage);
  }

  /** How many have not ended. */
  get size(): number {
    return this.#running.size;
  }

  /** A caller may take half of the room that the others leave, so there is some for the next. */
  hasRoom({ id }: Caller): boolean {
    const own = [...this.#running.values()].filter(({ caller }) => caller.id === id);
    return own.length < this.#kernel.limits.tasks - this.size;
  }

  /** Begins a task. It is stored before its client hears of it, so a crash cannot lose it. */
  async create(caller: Caller, tool: string, params: CreateTaskParams): Promise<Task> {
    const { handles, limits } = this.#kernel;
    const taskId = handles.mint();
    const ttlMs = Math.ceil(limits.taskSeconds * 1000) + KEPT_MS;
    const now = new Date().toISOString();
    const record: TaskRecord = {
      ...this.#identify(caller),
      task: { taskId, status: 'working', createdAt: now, lastUpdatedAt: now, ttlMs },
    };
    const store = new InMemoryTaskStore({ createTaskId: () => taskId });
    this.#running.set(taskId, { caller, tool, record, store });
    this.#archive.shrinkTo(limits.tasks - this.size);
    const [task] = await Promise.all([
      store.create({ ...params, ttlMs, principal: undefined }),
      this.#archive.save(record),
    ]);
    return { ...task, createdAt: now };
  }

  /** What the work of a task reports to, unless the task has ended. */
  handle(id: string): TaskHandle | undefined {
    return this.#running.get(id)?.store.handle(id);
  }

  async get(id: string, caller: Caller): Promise<DetailedTask | undefined> {
    const { owner, rights } = this.#identify(caller);
    const running = this.#running.get(id);
    const record = running ? running.record : await this.#stored(id, owner);
    if (record?.owner !== owner) return undefined;
    if (record.rights !== rights) return endedWith(record, RIGHTS_CHANGED).task;
    const task = await running?.store.get(id);
    return task ? { ...task, createdAt: record.task.createdAt } : record.task;
  }

  /** Gives a task answers to its questions. False if the caller has no such task. */
  async update(id: string, caller: Caller, responses: InputResponses): Promise<boolean> {
    const task = await this.#reach(id, caller);
    if (task?.status === 'input_required') await this.#running.get(id)?.store.update(id, responses);
    return task !== undefined;
  }

  /** False if the caller has no such task. */
  async cancel(id: string, caller: Caller): Promise<boolean> {
    const task = await this.#reach(id, caller);
    if (task) this.end(id, { status: 'cancelled' });
    return task !== undefined;
  }

  /** Cancels a task on an operator's word, whoever its caller is. */
  dismiss(id: string): void {
    this.end(id, {
      status: 'cancelled',
      statusMessage: `Cancelled in the console. ${MAY_BE_DONE}`,
    });
  }

  /** Ends a task, and stops its work. The first ending is the one that counts. */
  end(id: string, ending: Ending): void {
    const running = this.#running.get(id);
    if (!running) return;
    this.#running.delete(id);
    this.#archive.keep(endedWith(running.record, ending, new Date()));
    running.store.close();
  }

  /** Ends the tasks of callers who have lost their key or rights. */
  revoke(which: (caller: Caller) => boolean): void {
    for (const [id, { caller }] of this.#running) if (which(caller)) this.end(id, RIGHTS_CHANGED);
  }

  /** The tasks that have not ended, of every caller, oldest first. */
  list(): Promise<RunningTask[]> {
    const described = [...this.#running].map(async ([taskId, { caller, tool, record, store }]) => {
      const { status, statusMessage } = (await store.get(taskId)) ?? {};
      const { owner, task } = record;
      const state = { statusMessage, asking: status === 'input_required' };
      return { taskId, createdAt: task.createdAt, tool, caller: caller.id, owner, ...state };
    });
    return Promise.all(described);
  }

  /** Cuts off the tasks that still run, and waits until all are stored. */
  close(): Promise<void> {
    for (const id of this.#running.keys()) this.end(id, CUT_OFF);
    return this.#archive.flush();
  }

  async #reach(id: string, caller: Caller) {
    const here = this.#running.has(id);
    const task = await this.get(id, caller);
    if (here || task?.status !== 'working') return task;
    const message = 'The replica that runs this task cannot be reached. Try again.';
    throw new ProtocolError(ProtocolErrorCode.InternalError, message);
  }

  /** A task that does not run here. If it has not ended and its process is gone, it was cut off. */
  async #stored(id: string, owner: string) {
    const process = ownerOf(id);
    if (!process) return undefined;
    const record = await this.#read(id, owner);
    if (record?.task.status !== 'working' || (await this.#isAlive?.(process))) return record;
    // It may have ended while that was found out.
    const last = await this.#read(id, owner);
    return last?.task.status === 'working' ? endedWith(last, CUT_OFF) : last;
  }

  #read(id: string, owner: string) {
    return this.#archive.get(id, owner).catch((error: unknown) => {
      this.#kernel.log.warn('A stored task could not be read', { error });
      const message = 'Stored tasks cannot be read now. Ask again, and do not repeat the call.';
      throw new ProtocolError(ProtocolErrorCode.InternalError, message);
    });
  }
}
