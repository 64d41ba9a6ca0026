import { expect, it } from 'vitest';
import { Validator } from './validator.ts';

const check = (pattern, text) =>
  new Validator({ type: 'object', properties: { text: { type: 'string', pattern } } }).check({
    text,
  });

const NEAR_MISS = `${'a'.repeat(5000)}!`;

it('answers a pattern that backtracking would never finish', async () => {
  expect((await check('^(a+)+$', NEAR_MISS)).issues).toHaveLength(1);
  expect((await check('^(a+)+$', 'aaa')).issues).toBeUndefined();
  expect((await check(String.raw`\p{L}\s\d`, '- é\u00A01 -')).issues).toBeUndefined();
});

it('stops a pattern with a lookahead at its deadline', async () => {
  await expect(check('^(?=a)(a+)+$', NEAR_MISS)).rejects.toThrow('took too long');
});
