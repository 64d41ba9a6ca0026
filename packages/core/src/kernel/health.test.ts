import { expect, it, onTestFinished } from 'vitest';
import { connect } from '../testing/index.ts';

it('gives a check that throws its own verdict, by name', async () => {
  const deck = await connect({
    name: 'services',
    register(own) {
      own.onCheck(() => Promise.reject(new Error('Refused.')), 'billing');
      own.onCheck(() => [{ ok: true, message: 'Up.' }], 'shop');
    },
  });
  onTestFinished(() => deck.close());
  expect(await deck.check()).toEqual([
    { ok: false, message: 'billing: Refused.' },
    { ok: true, message: 'Up.' },
  ]);
});
