import { Secrets } from '@plugdeck/core/host';
import { expect, it } from 'vitest';
import { Audit } from './audit.ts';

function logged(args) {
  let line;
  const audit = new Audit(new Secrets(), true, (text) => (line = JSON.parse(text)));
  audit.call({ kind: 'tool', target: 'a', args, caller: { id: 'ada' }, outcome: 'ok', ms: 1 });
  audit.flush();
  return line.arguments;
}

it('hides a secret in JSON that comes as a string', () => {
  expect(logged({ body: '{"user":"ada","password":{"new":"hunter2"}}' })).toEqual({
    body: { user: 'ada', password: '[hidden]' },
  });
});

it.each([[Array(100_000).fill(0)], [Array(100_000).fill('')], ['x'.repeat(100_000)]])(
  'marks long arguments as cut (%#)',
  (value) => {
    expect(logged({ value })).toMatch(/^.{4000}…$/);
  },
);
