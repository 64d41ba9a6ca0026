import { expect, test } from 'vitest';
import { CALLERS, KEPT, RecentCalls } from './recent-calls.ts';

const ann = { id: 'ann' };
const entry = { kind: 'tool', name: 'pay', plugin: 'bank', effect: 'write' };
const call = { kind: 'tool', target: 'pay', args: {}, entry, caller: ann, outcome: 'ok', ms: 1 };

function recorded(...calls) {
  const recent = new RecentCalls();
  for (const one of calls) recent.record({ ...call, ...one });
  return recent;
}

test('keeps the latest calls in order, and counts them all', () => {
  const recent = recorded(...Array.from({ length: 450 }, (_, ms) => ({ ms })));
  expect(recent.since(0).map(({ ms }) => ms)).toEqual(
    Array.from({ length: KEPT }, (_, at) => 250 + at),
  );
  expect(recent.since(448).map(({ ms }) => ms)).toEqual([448, 449]);
  expect(recent.tallies.get('bank').calls).toBe(450);
});

test('keeps problems and each caller’s calls, however many other calls follow', () => {
  const flood = Array.from({ length: 450 }, () => ({ caller: { id: 'bob' } }));
  const recent = recorded({ outcome: 'error' }, {}, ...flood);
  expect(recent.since(0, ann).map(({ outcome }) => outcome)).toEqual(['error', 'ok']);
  expect(recent.since(0).filter(({ problem }) => problem)).toMatchObject([{ caller: 'ann' }]);
});

test('forgets the caller that has been idle for longest', () => {
  const others = Array.from({ length: CALLERS }, (_, at) => ({ caller: { id: `caller ${at}` } }));
  const recent = recorded({}, others[0], {}, ...others.slice(1));
  expect(recent.since(0, ann)).toHaveLength(2);
  expect(recent.since(0, others[0].caller)).toEqual([]);
});

test('counts errors and timeouts against a plugin, and a question not at all', () => {
  const outcomes = ['asked', 'ok', 'error', 'timeout', 'cancelled', 'refused'];
  expect(recorded(...outcomes.map((outcome) => ({ outcome }))).tallies.get('bank')).toMatchObject({
    calls: 5,
    failures: 2,
    lastFailure: { outcome: 'timeout' },
  });
});

test('keeps nothing that a caller filled in', () => {
  const recent = recorded(
    { args: { iban: 'private' } },
    { kind: 'resource', target: 'acct://private', entry: { ...entry, name: 'acct://{id}' } },
    { kind: 'resource', target: 'other://private', entry: undefined, outcome: 'unknown' },
    { target: 'private'.repeat(20), entry: undefined, outcome: 'unknown' },
  );
  expect(recent.since(0).map(({ name }) => name)).toEqual([
    'pay',
    'acct://{id}',
    undefined,
    undefined,
  ]);
  expect(JSON.stringify(recent.since(0))).not.toContain('private');
});

test.each(['tool', 'resource'])(
  'to its caller, a hidden %s looks like one that does not exist',
  (kind) => {
    const recent = recorded(
      { kind, outcome: 'denied' },
      { kind, outcome: 'unknown', entry: undefined },
      { caller: { id: 'bob' } },
    );
    const [hidden, missing, ...others] = recent.since(0, ann);
    expect({ ...hidden, at: 0, id: 0 }).toEqual({ ...missing, at: 0, id: 0 });
    expect(others).toEqual([]);
  },
);
