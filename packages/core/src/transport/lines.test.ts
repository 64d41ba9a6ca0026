import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { LineSplitter } from './lines.ts';

it('finds the same lines however the bytes are cut, and skips only the oversized', async () => {
  const line = fc.string({ unit: 'grapheme', minLength: 1, maxLength: 12 });
  const property = fc.property(fc.array(line), fc.integer({ min: 1, max: 40 }), (lines, step) => {
    const found = [];
    const splitter = new LineSplitter(
      20,
      (one) => found.push(one.toString()),
      () => found.push(null),
    );
    const bytes = Buffer.from(lines.join('\n'));
    for (let at = 0; at < bytes.length; at += step) splitter.push(bytes.subarray(at, at + step));
    splitter.end();
    expect(found).toEqual(lines.map((one) => (Buffer.byteLength(one) > 20 ? null : one)));
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
});
