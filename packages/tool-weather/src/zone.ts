export const HOUR = 3_600_000;
export const DAY = 24 * HOUR;

/** The UTC date of an instant, as `YYYY-MM-DD`. */
export const utcDate = (at: number) => new Date(at).toISOString().slice(0, 10);

/** The date `days` after `date`. */
export const addDays = (date: string, days: number) =>
  Temporal.PlainDate.from(date).add({ days }).toString();

/** A time zone's wall clock. */
export class Zone {
  readonly name: string;
  readonly #id: string;

  private constructor(name: string, id: string) {
    this.name = name;
    this.#id = id;
  }

  /** An IANA zone. A name that this Node does not know gives the fixed offset `otherwiseMs`. */
  static named(name = 'UTC', otherwiseMs = 0): Zone {
    try {
      return new Zone(name, Temporal.Now.zonedDateTimeISO(name).timeZoneId);
    } catch {
      const size = new Date(Math.abs(otherwiseMs)).toISOString().slice(11, 16);
      const offset = (otherwiseMs < 0 ? '-' : '+') + size;
      return new Zone(`UTC${offset}`, offset);
    }
  }

  /** Such as `2026-10-25T02:00+01:00`. The offset tells a repeated hour's two passes apart. */
  time(at: number): string {
    return Temporal.Instant.fromEpochMilliseconds(at).toString({
      timeZone: this.#id,
      smallestUnit: 'minute',
    });
  }

  now(): string {
    return this.time(Date.now());
  }

  today(): string {
    return this.now().slice(0, 10);
  }

  /** The first instant of a local date. Some zones skip or repeat midnight. */
  startOf(date: string): number {
    return Temporal.PlainDate.from(date).toZonedDateTime(this.#id).epochMilliseconds;
  }
}
