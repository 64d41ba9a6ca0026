import { expect, it } from 'vitest';
import { nextToEnd } from './sessions.ts';

/** `a0 b90` is a session of a that is in use, and one of b that has been idle for 90 s. */
function ends(sessions: string, newcomer: string) {
  const open = sessions
    .split(' ')
    .map((name) => ({ name, caller: { id: name.charAt(0) }, idleMs: name.slice(1) * 1000 }));
  return nextToEnd(open, { id: newcomer }).name;
}

it.each([
  ['a0 a5 a1 b900', 'c', 'a5'],
  ['a0 a0 a0 b0', 'b', 'a0'],
  ['a0 a70 a90 b900', 'a', 'a90'],
  ['a0 b70 c900', 'd', 'c900'],
])('of %s, a session for %s ends %s', (sessions, newcomer, ended) => {
  expect(ends(sessions, newcomer)).toBe(ended);
});

it.each([
  ['a0 a5 a1 b900', 'a'],
  ['a0 a5 b0', 'b'],
  ['a5 b5 c5', 'd'],
])('of %s, none ends for %s', (sessions, newcomer) => {
  expect(() => ends(sessions, newcomer)).toThrow('limits.sessions');
});
