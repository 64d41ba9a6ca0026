import type { CallRecord, Caller } from '@plugdeck/core';
import { identityOf } from '../access/callers.ts';
import type { RecentCall } from './api.ts';

/** How many calls a history holds, and how many problems beside them. */
export const KEPT = 200;
/** How many callers have a history of their own. */
export const CALLERS = 250;
// No tool's name is longer, and a caller may send megabytes as one.
const LONGEST_NAME = 128;
const NO_PROBLEM = new Set<RecentCall['outcome']>(['ok', 'asked', 'cancelled']);

/** How much one plugin was used since the gateway started. */
export interface Tally {
  calls: number;
  failures: number;
  lastFailure?: RecentCall;
  lastSuccess?: RecentCall;
}

/** The latest calls and, apart from them so that no run of successes hides one, the latest problems. */
class History {
  readonly #calls: RecentCall[] = [];
  readonly #problems: RecentCall[] = [];

  get lastId() {
    return this.#calls.at(-1)?.id ?? 0;
  }

  add(call: RecentCall) {
    if (this.#calls.push(call) > KEPT) this.#calls.shift();
    if (call.problem && this.#problems.push(call) > KEPT) this.#problems.shift();
  }

  since(start: number) {
    const oldest = this.#calls[0]?.id ?? 0;
    const older = this.#problems.filter(({ id }) => id < oldest);
    return [...older, ...this.#calls].filter(({ id }) => id >= start);
  }
}

// A revoked key's name may be given to a new key, so a key is known by its hash.
function ownerOf(caller: Caller) {
  const credential = identityOf(caller)?.credential;
  return typeof credential === 'string' ? credential : caller.id;
}

/** The latest calls of everyone and of each caller, and a tally for each plugin. */
export class RecentCalls {
  readonly tallies = new Map<string, Tally>();
  /** How many calls were ever recorded, which is the next call's id. */
  count = 0;
  readonly #everyone = new History();
  readonly #byOwner = new Map<string, History>();

  /** Runs on every call, so it only stores: whatever else is needed is done for a reader. */
  readonly record = ({ kind, target, entry, caller, outcome, ms }: CallRecord): void => {
    // A resource's URI holds its arguments, so only the template that it matched is kept.
    const asked = kind !== 'resource' && target.length <= LONGEST_NAME ? target : undefined;
    const call = {
      id: this.count++,
      at: Date.now(),
      kind,
      name: entry?.name ?? asked,
      plugin: entry?.plugin,
      caller: caller.id,
      outcome,
      problem: !NO_PROBLEM.has(outcome),
      ms,
    };
    this.#everyone.add(call);
    this.#byOwner.getOrInsertComputed(ownerOf(caller), this.#newHistory).add(call);
    // A call that asks a question runs again with the answer, and counts then.
    if (!entry || outcome === 'asked') return;
    const tally = this.tallies.getOrInsertComputed(entry.plugin, () => ({ calls: 0, failures: 0 }));
    tally.calls++;
    if (outcome === 'ok') tally.lastSuccess = call;
    if (outcome !== 'error' && outcome !== 'timeout') return;
    tally.failures++;
    tally.lastFailure = call;
  };

  /** The calls still kept from the id `start` on, oldest first. With `only`, what that caller may know. */
  since(start: number, only?: Caller): RecentCall[] {
    if (!only) return this.#everyone.since(start);
    return this.#byOwner.get(ownerOf(only))?.since(start).map(asItsCallerSawIt) ?? [];
  }

  // The caller that has been idle for longest makes room.
  readonly #newHistory = () => {
    if (this.#byOwner.size >= CALLERS) {
      const [idlest] = this.#byOwner
        .entries()
        .reduce((a, b) => (a[1].lastId < b[1].lastId ? a : b));
      this.#byOwner.delete(idlest);
    }
    return new History();
  };
}

// The caller was told that a hidden entry does not exist, and must not learn otherwise here.
function asItsCallerSawIt(call: RecentCall): RecentCall {
  if (call.outcome !== 'denied') return call;
  const name = call.kind === 'resource' ? undefined : call.name;
  return { ...call, name, plugin: undefined, outcome: 'unknown' };
}
