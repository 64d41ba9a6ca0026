import { LRUCache } from 'lru-cache';

export const HOUR = 3_600_000;
export const DAY = 24 * HOUR;

/** The UTC date of an instant, as `YYYY-MM-DD`. */
export const utcDate = (at: number) => new Date(at).toISOString().slice(0, 10);

/** The date `days` after `date`. */
export const addDays = (date: string, days: number) => utcDate(Date.parse(date) + days * DAY);

/** A time zone's wall clock. */
export class Zone {
  static readonly #opened = new LRUCache<string, Zone>({ max: 600 });
  #latest = { minute: NaN, time: '' };
  readonly name: string;
  private readonly offsetAt: (at: number) => number;

  private constructor(name: string, offsetAt: (at: number) => number) {
    this.name = name;
    this.offsetAt = offsetAt;
  }

  /** An IANA zone. A name that this Node does not know gives the fixed offset `otherwiseMs`. */
  static named(name = 'UTC', otherwiseMs = 0): Zone {
    let zone = Zone.#opened.get(name);
    if (zone) return zone;
    try {
      const format = new Intl.DateTimeFormat('en', { timeZone: name, timeZoneName: 'longOffset' });
      zone = new Zone(name, (at) => parseOffset(format.format(at)));
    } catch {
      return new Zone(`UTC${formatOffset(otherwiseMs)}`, () => otherwiseMs);
    }
    Zone.#opened.set(name, zone);
    return zone;
  }

  /** Such as `2026-10-25T02:00+01:00`. The offset tells a repeated hour's two passes apart. */
  time(at: number): string {
    const offset = this.offsetAt(at);
    return new Date(at + offset).toISOString().slice(0, 16) + formatOffset(offset);
  }

  /** The local time now. Every answer has it, and `Intl` is slow. */
  now(): string {
    const minute = Math.floor(Date.now() / 60_000);
    if (minute !== this.#latest.minute) this.#latest = { minute, time: this.time(minute * 60_000) };
    return this.#latest.time;
  }

  today(): string {
    return this.now().slice(0, 10);
  }

  /** The first instant of a local date. Some zones skip or repeat midnight. */
  startOf(date: string): number {
    const midnight = Date.parse(date);
    const candidates = [-DAY, DAY].map((shift) => midnight - this.offsetAt(midnight + shift));
    return Math.min(...candidates.filter((at) => this.time(at) >= date));
  }
}

function parseOffset(formatted: string) {
  const [, sign, hours = 0, minutes = 0] = /GMT([+-])(\d\d):(\d\d)/.exec(formatted) ?? [];
  return (sign === '-' ? -1 : 1) * (Number(hours) * 60 + Number(minutes)) * 60_000;
}

const formatOffset = (ms: number) =>
  (ms < 0 ? '-' : '+') + new Date(Math.abs(ms)).toISOString().slice(11, 16);
