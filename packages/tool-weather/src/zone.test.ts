import { expect, test } from 'vitest';
import { HOUR, Zone } from './zone.ts';

test.each([
  ['Asia/Kathmandu', '2026-01-01', '2026-01-01T00:00+05:45'],
  ['America/St_Johns', '2026-01-01', '2026-01-01T00:00-03:30'],
  ['Europe/Berlin', '2026-03-29', '2026-03-29T00:00+01:00'],
  ['America/Santiago', '2026-09-06', '2026-09-06T01:00-03:00'],
  ['America/Havana', '2026-11-01', '2026-11-01T00:00-04:00'],
  ['GMT', '2026-01-01', '2026-01-01T00:00+00:00'],
])('in %s, %s starts at %s', (name, date, time) => {
  const zone = Zone.named(name);
  expect(zone.time(zone.startOf(date))).toBe(time);
});

test('a zone that Node does not know keeps the offset that came with it', () => {
  expect(Zone.named('Mars/Olympus', -3 * HOUR).time(0)).toBe('1969-12-31T21:00-03:00');
});
