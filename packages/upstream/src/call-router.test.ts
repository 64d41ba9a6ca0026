import { Kernel } from '@plugdeck/core/host';
import { expect, it } from 'vitest';
import { CallRouter } from './call-router.ts';

it('makes room for a question at the cost of the caller who has parked the most', () => {
  const router = new CallRouter('up', new Kernel({ name: 'test', version: '1' }));
  const cancelled = [];
  const park = (caller, n) =>
    router.park({ caller, bytes: 0, cancel: () => cancelled.push(`${caller} ${n}`) });
  park('quiet', 0);
  for (let n = 0; n < 999; n++) park('busy', n);
  expect(cancelled).toEqual([]);
  park('quiet', 1);
  park('busy', 999);
  expect(cancelled).toEqual(['busy 0', 'busy 1']);
  router.close();
  expect(new Set(cancelled).size).toBe(1002);
});
