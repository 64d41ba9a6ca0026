import { type ChildProcess, fork } from 'node:child_process';
import type { Socket } from 'node:net';
import { ToolError } from '../plugin/tool-error.ts';
import { FairQueue, type JobOwner } from '../sharing/fair-queue.ts';
import { OWN_GROUP, guard, killTree } from './watchdog.ts';
import type { WorkerMessage } from './worker.ts';

/** The bounds of a `WorkerPool`. */
export interface PoolOptions {
  /** A module that calls `serveJobs`. */
  file: URL;
  /** Processes at most, besides the spare ones. Default 2. */
  size?: number;
  /** Extra processes, for when slow jobs hold the others. No caller gets the last. Default 0. */
  spare?: number;
  /** Jobs that may wait for a process. Default 256. */
  queue?: number;
  /** Each process's JavaScript heap. Default 256. */
  memoryMb?: number;
  /** A process ends after this long without work. Default 60,000; `Infinity` keeps it. */
  idleMs?: number;
  /** How jobs travel. Default `advanced`, a structured clone; `json` is quicker for small, plain data. */
  serialization?: 'advanced' | 'json';
}

/** The pool ended a job. Catch it to say, in the job's own terms, what to do instead. */
export class WorkerStopped extends ToolError {
  readonly reason: 'timeout' | 'crash' | 'busy';

  constructor(reason: 'timeout' | 'crash' | 'busy', message: string) {
    super(message);
    this.reason = reason;
  }
}

const busy = () =>
  new WorkerStopped('busy', 'Too much work is waiting. Try again in a few seconds.');

interface RunOptions extends JobOwner {
  timeoutMs?: number;
}

interface Job<Input, Output> {
  input: Input;
  timeoutMs?: number;
  timer?: NodeJS.Timeout;
  resolve(output: Output): void;
  reject(error: unknown): void;
}

interface Worker<Input, Output> {
  child: ChildProcess;
  ready: boolean;
  job?: Job<Input, Output>;
  idleTimer?: NodeJS.Timeout;
}

// Workers handle untrusted input, so they get none of the server's secrets.
const INHERITED = /^(?:TZ|LANG|LC_\w+|TMPDIR|TEMP|TMP|SystemRoot|ELECTRON_RUN_AS_NODE)$/i;

/**
 * Runs work that can hang or exhaust memory in child processes, started on first use. Threads would
 * not do: a large allocation aborts the whole process, and native code cannot be interrupted.
 */
export class WorkerPool<Input, Output> {
  readonly #options: Required<Omit<PoolOptions, 'size' | 'spare' | 'queue'>>;
  readonly #workers = new Set<Worker<Input, Output>>();
  readonly #queue: FairQueue;

  constructor({
    file,
    size = 2,
    spare,
    queue,
    memoryMb = 256,
    idleMs = 60_000,
    serialization = 'advanced',
  }: PoolOptions) {
    this.#options = { file, memoryMb, idleMs, serialization };
    this.#queue = new FairQueue({ concurrency: size, spare, waiting: queue, busy });
  }

  /**
   * Runs one job; callers take turns. An abort, or `timeoutMs` of running time, kills the process
   * that has it.
   */
  run(input: Input, options: RunOptions = {}): Promise<Output> {
    return this.#queue.run(() => this.#execute(input, options), options);
  }

  /** Kills every process, and fails the jobs that are left. */
  close(): void {
    const error = new ToolError('The server is shutting down.');
    this.#queue.clear(error);
    for (const worker of this.#workers) this.#retire(worker, error);
  }

  async #execute(input: Input, { signal, timeoutMs }: RunOptions) {
    const { promise, resolve, reject } = Promise.withResolvers<Output>();
    const job: Job<Input, Output> = { input, timeoutMs, resolve, reject };
    const abort = () => this.#stop(job, signal?.reason);
    const worker = this.#workers.values().find((candidate) => !candidate.job) ?? this.#spawn();
    clearTimeout(worker.idleTimer);
    worker.job = job;
    worker.child.channel?.ref();
    worker.child.ref();
    signal?.addEventListener('abort', abort);
    try {
      if (worker.ready) this.#start(worker);
      return await promise;
    } finally {
      clearTimeout(job.timer);
      signal?.removeEventListener('abort', abort);
    }
  }

  #start({ child, job }: Worker<Input, Output>) {
    if (!job) return;
    const { timeoutMs } = job;
    if (timeoutMs !== undefined) {
      const message = `Stopped at the time limit of ${timeoutMs / 1000} s.`;
      const expire = () => this.#stop(job, new WorkerStopped('timeout', message));
      job.timer = setTimeout(expire, timeoutMs);
    }
    try {
      child.send({ input: job.input });
    } catch (error) {
      // The input cannot be serialized.
      this.#stop(job, error);
    }
  }

  #spawn() {
    const { file, memoryMb, serialization } = this.#options;
    const child = fork(file, {
      detached: OWN_GROUP,
      execArgv: [`--max-old-space-size=${memoryMb}`],
      env: Object.fromEntries(Object.entries(process.env).filter(([key]) => INHERITED.test(key))),
      serialization,
      stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
    });
    const worker: Worker<Input, Output> = { child: guard(child), ready: false };
    // Only what it prints while loading is kept, to say why it did not start.
    let said = '';
    (child.stderr as Socket | null)?.unref().on('data', (chunk: Buffer) => {
      if (!worker.ready) said = (said + chunk.toString()).slice(-2000);
    });
    const died = (cause: unknown) => {
      const error = worker.ready
        ? new WorkerStopped('crash', `Stopped: it crashed, or needed over ${memoryMb} MB.`)
        : new Error(`The worker ${file.href} did not start. ${said}`.trim(), { cause });
      this.#retire(worker, error);
    };
    child.on('error', died).on('exit', (code, signal) => died(signal ?? code));
    child.on('message', (message: WorkerMessage<Output>) => this.#receive(worker, message));
    this.#workers.add(worker);
    return worker;
  }

  #receive(worker: Worker<Input, Output>, message: WorkerMessage<Output>) {
    if ('ready' in message) {
      worker.ready = true;
      return this.#start(worker);
    }
    if ('output' in message) worker.job?.resolve(message.output);
    else worker.job?.reject(new (message.readable ? ToolError : Error)(message.error));
    this.#release(worker);
  }

  #release(worker: Worker<Input, Output>) {
    worker.job = undefined;
    // An idle worker must not keep the server from exiting.
    worker.child.channel?.unref();
    worker.child.unref();
    if (Number.isFinite(this.#options.idleMs)) {
      worker.idleTimer = setTimeout(() => this.#retire(worker), this.#options.idleMs).unref();
    }
  }

  #stop(job: Job<Input, Output>, error: unknown) {
    job.reject(error);
    const worker = [...this.#workers].find((candidate) => candidate.job === job);
    // One that is still starting has not seen the job. Killing it would cost a fork per cancellation.
    if (worker?.ready) this.#retire(worker);
    else if (worker) this.#release(worker);
  }

  #retire(worker: Worker<Input, Output>, error?: unknown) {
    if (!this.#workers.delete(worker)) return;
    clearTimeout(worker.idleTimer);
    killTree(worker.child);
    worker.job?.reject(error);
    worker.job = undefined;
  }
}
