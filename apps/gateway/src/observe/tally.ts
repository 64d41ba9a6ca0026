import type { CallRecord } from '@plugdeck/core';

/** The upper bounds of the duration histogram, in seconds. */
export const BUCKETS = [0.001, 0.005, 0.025, 0.1, 0.25, 1, 2.5, 10, 30, 60, Infinity];

const MOST_NAMES = 2000;

/** What is known of the calls to one entry. */
export interface Series {
  labels: { kind: string; plugin: string; name: string };
  outcomes: Map<string, number>;
  /** How many calls fell in each of `BUCKETS`, and in no lower one. */
  buckets: number[];
  seconds: number;
}

/** Plain counters, kept from the start. The metrics library loads only when they are asked for. */
export class Tally {
  readonly series = new Map<string, Series>();
  /** Refused HTTP requests, by status. */
  readonly refusals = new Map<number, number>();

  readonly call = ({ kind, entry, outcome, ms }: CallRecord): void => {
    // Only the catalog's own names become labels: never a caller, nor anything that a caller typed.
    const series = this.#of(kind, entry?.plugin ?? '', entry?.name ?? '(unknown)');
    const seconds = ms / 1000;
    const bucket = BUCKETS.findIndex((bound) => seconds <= bound);
    series.outcomes.set(outcome, (series.outcomes.get(outcome) ?? 0) + 1);
    series.buckets[bucket] = (series.buckets[bucket] ?? 0) + 1;
    series.seconds += seconds;
  };

  refusal(status: number): void {
    this.refusals.set(status, (this.refusals.get(status) ?? 0) + 1);
  }

  #of(kind: string, plugin: string, name: string): Series {
    const key = `${kind} ${plugin} ${name}`;
    let series = this.series.get(key);
    if (series) return series;
    if (plugin && this.series.size >= MOST_NAMES) return this.#of(kind, '', '(other)');
    const buckets = BUCKETS.map(() => 0);
    series = { labels: { kind, plugin, name }, outcomes: new Map(), buckets, seconds: 0 };
    this.series.set(key, series);
    return series;
  }
}
