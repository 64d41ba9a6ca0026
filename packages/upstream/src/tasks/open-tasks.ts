type OpenTask = PromiseWithResolvers<void> & { timer?: NodeJS.Timeout };

/** A server's tasks that have not ended. No request is open between polls, yet the server is busy. */
export class OpenTasks {
  readonly #tasks = new Map<string, OpenTask>();
  readonly #questionMs: number;

  constructor(questionMs: number) {
    this.#questionMs = questionMs;
  }

  get size(): number {
    return this.#tasks.size;
  }

  /** Counts a task as open, and settles when it has ended. */
  open(taskId: string): Promise<void> {
    const task = this.#tasks.getOrInsertComputed(taskId, () => Promise.withResolvers());
    clearTimeout(task.timer);
    return task.promise;
  }

  /** A caller need not come back with its answers, so a task that asks counts only for so long. */
  park(taskId: string): void {
    const task = this.#tasks.get(taskId);
    if (task) task.timer = setTimeout(() => this.end(taskId), this.#questionMs).unref();
  }

  end(taskId: string): void {
    const task = this.#tasks.get(taskId);
    this.#tasks.delete(taskId);
    clearTimeout(task?.timer);
    task?.resolve();
  }
}
