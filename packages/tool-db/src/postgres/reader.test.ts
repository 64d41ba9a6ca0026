import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { MessageReader } from './reader.ts';

const int = (value, bytes) => {
  const data = Buffer.alloc(bytes);
  data.writeIntBE(value, 0, bytes);
  return data;
};
const message = (type, ...parts) => {
  const body = Buffer.concat(parts);
  return Buffer.concat([Buffer.from(type), int(body.length + 4, 4), body]);
};
const dataRow = (cells) =>
  message(
    'D',
    int(cells.length, 2),
    ...cells.flatMap((cell) => [int(cell?.length ?? -1, 4), Buffer.from(cell ?? '')]),
  );

test('rows are read alike however the bytes are split, and long values are cut', async () => {
  const rows = fc.array(fc.array(fc.option(fc.string({ maxLength: 30, size: 'max' }))));
  await fc.assert(
    fc.property(rows, fc.integer({ min: 1, max: 40 }), (sent, step) => {
      const seen = [];
      const reader = new MessageReader({
        cellBytes: 8,
        row: (data, start, end, skipped) => seen.push([data.toString('hex', start, end), skipped]),
        message: (type, body) => seen.push(`${type}${body.toString()}`),
      });
      const bytes = Buffer.concat([...sent.map(dataRow), message('Z', Buffer.from('I'))]);
      for (let at = 0; at < bytes.length; at += step) reader.push(bytes.subarray(at, at + step));
      const expected = sent.map((row) => [
        Buffer.concat(
          row.flatMap((cell) => [int(cell?.length ?? -1, 4), Buffer.from(cell?.slice(0, 8) ?? '')]),
        ).toString('hex'),
        row.reduce((sum, cell) => sum + (cell?.slice(8).length ?? 0), 0),
      ]);
      expect(seen).toEqual([...expected, 'ZI']);
    }),
    { seed: 1 },
  );
});
