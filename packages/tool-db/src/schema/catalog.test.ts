import { expect, test } from 'vitest';
import * as z from 'zod';
import { Collector } from '../results/collector.ts';
import { selectFrom } from './catalog.ts';

// A real database would take minutes to hold so many.
function list(tables) {
  async function run({ caps }) {
    const collector = new Collector(caps);
    for (let at = 0; at < tables; at++) collector.add([at]);
    return collector.snapshot;
  }
  return selectFrom({ run }, new AbortController().signal)(z.unknown(), 'select');
}

test('200,000 tables are listed, and more are an error rather than a short list', async () => {
  expect((await list(200_000)).length).toBe(200_000);
  await expect(list(200_001)).rejects.toThrow('too large to list');
});
