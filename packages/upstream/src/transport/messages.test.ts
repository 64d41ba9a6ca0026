import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { messageInLine } from './messages.ts';

it('finds a message after any noise', async () => {
  const pieces = fc.constantFrom('{', '}', '"', '\\', '{"id":1,', '"jsonrpc"', ' 50%', '[');
  const text = fc.array(pieces).map((all) => all.join(''));
  await fc.assert(
    fc.property(text, text, (noise, data) => {
      const message = { result: { [data]: { data } }, jsonrpc: '2.0', id: 1 };
      expect(messageInLine(`${noise}${JSON.stringify(message)}\r`, 1e6)).toEqual({
        message,
        noise,
      });
    }),
    { seed: 1, numRuns: 500 },
  );
});

it('finds a message after noise that is past a limit', () => {
  const line = `${'{x'.repeat(1000)}{"jsonrpc":"2.0","id":1,"result":{}}`;
  expect(messageInLine(line, 1e6).message).toMatchObject({ id: 1 });
});
