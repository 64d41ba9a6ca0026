import type { CallRecord, Caller } from '@plugdeck/core';
import type { RecentCall } from './api.ts';

/** How many calls are remembered. */
export const KEPT = 200;
// No tool's name is longer, and a caller may send megabytes as one.
const LONGEST_NAME = 128;

/** How much one plugin was used since the gateway started. */
export interface Tally {
  calls: number;
  failures: number;
  lastFailure?: RecentCall;
}

/** The latest calls, in a ring, and a tally for each plugin. */
export class RecentCalls {
  readonly tallies = new Map<string, Tally>();
  /** How many calls were ever recorded. */
  count = 0;
  readonly #ring: RecentCall[] = [];

  /** Runs on every call, so it only stores: whatever else is needed is done for a reader. */
  readonly record = ({ kind, target, entry, caller, outcome, ms }: CallRecord): void => {
    // A resource's URI holds its arguments, so only the template that it matched is kept.
    const asked = kind !== 'resource' && target.length <= LONGEST_NAME ? target : undefined;
    const name = entry?.name ?? asked;
    const call = {
      at: Date.now(),
      kind,
      name,
      plugin: entry?.plugin,
      caller: caller.id,
      outcome,
      ms,
    };
    this.#ring[this.count++ % KEPT] = call;
    // A call that asks a question runs again with the answer, and counts then.
    if (!entry || outcome === 'asked') return;
    let tally = this.tallies.get(entry.plugin);
    if (!tally) this.tallies.set(entry.plugin, (tally = { calls: 0, failures: 0 }));
    tally.calls++;
    if (outcome !== 'error' && outcome !== 'timeout') return;
    tally.failures++;
    tally.lastFailure = call;
  };

  /** The calls still kept from the `start`th on, oldest first. With `only`, what that caller may know. */
  since(start: number, only?: Caller): RecentCall[] {
    const calls: RecentCall[] = [];
    for (let at = Math.max(start, this.count - KEPT); at < this.count; at++) {
      const call = this.#ring[at % KEPT];
      if (call && !only) calls.push(call);
      else if (call && call.caller === only?.id) calls.push(asItsCallerSawIt(call));
    }
    return calls;
  }
}

// The caller was told that a hidden entry does not exist, and must not learn otherwise here.
function asItsCallerSawIt(call: RecentCall): RecentCall {
  if (call.outcome !== 'denied') return call;
  const name = call.kind === 'resource' ? undefined : call.name;
  return { ...call, name, plugin: undefined, outcome: 'unknown' };
}
