import { ToolError } from '@plugdeck/core';
import { LRUCache } from 'lru-cache';
import { NotReadOnly } from '../errors.ts';
import type { FunctionCall } from '../sql/calls.ts';

/** Returns the names of the functions, among those called, that may have side effects. */
export type FindUnsafe = (calls: FunctionCall[], signal: AbortSignal) => Promise<string[]>;

/** Asks the database's catalog about the functions that a query calls, before it runs. */
export class FunctionGuard {
  readonly #passed = new LRUCache<string, true>({ max: 2000, ttl: 10_000 });
  readonly #allowed: Set<string>;
  readonly findUnsafe: FindUnsafe;

  constructor(allowed: readonly string[], findUnsafe: FindUnsafe) {
    this.findUnsafe = findUnsafe;
    this.#allowed = new Set(allowed.map((name) => name.toLowerCase()));
  }

  /** Runs `query` unless one of its calls is unsafe. */
  async around<Value>(calls: FunctionCall[], signal: AbortSignal, query: () => Promise<Value>) {
    const { unknown, unsafe } = await this.#lookUp(calls, signal);
    if (unsafe !== undefined) {
      const mayBeColumn = calls.some(({ name, fieldOf }) => fieldOf && name === unsafe);
      throw new NotReadOnly(
        `${unsafe}() may have effects that a rollback does not undo`,
        mayBeColumn
          ? `If ${unsafe} is a column, write it without its table's name.`
          : 'If it only reads, the owner can list it in the source\'s "allowFunctions".',
      );
    }
    const value = await query();
    // Only now, so that a function which does not exist yet is never remembered as safe.
    for (const key of unknown.keys()) this.#passed.set(key, true);
    return value;
  }

  /** Refuses a dry run that makes an unsafe call. */
  async refuseInDryRun(calls: FunctionCall[], signal: AbortSignal): Promise<void> {
    const { unsafe } = await this.#lookUp(calls, signal);
    if (unsafe === undefined) return;
    throw new ToolError(
      `Refused as a dry run: ${unsafe}() may have effects that a rollback does not undo. If it has none, the owner can list it in the source's "allowFunctions".`,
    );
  }

  /** Call after a write, which may have redefined a function. */
  forget(): void {
    this.#passed.clear();
  }

  async #lookUp(calls: FunctionCall[], signal: AbortSignal) {
    const unknown = new Map<string, FunctionCall>();
    for (const call of calls) {
      const key = JSON.stringify(call);
      if (!this.#passed.has(key) && !this.#allowed.has(call.name.toLowerCase())) {
        unknown.set(key, call);
      }
    }
    const [unsafe] = unknown.size > 0 ? await this.findUnsafe([...unknown.values()], signal) : [];
    return { unknown, unsafe };
  }
}
