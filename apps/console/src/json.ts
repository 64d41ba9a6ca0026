import { fitsDouble } from '../../../packages/core/src/validation/fits-double.ts';

// Core's built files need Node, so the page takes these from its source.
export { isRecord } from '../../../packages/core/src/validation/json-schema.ts';
export { fitsDouble };

/** JSON for people to read. */
export const pretty = (value: unknown): string => JSON.stringify(value, null, 2);

/** `JSON.parse`, but it throws rather than round a long number, such as an id or an amount. */
export const parseExactly = (text: string): unknown =>
  JSON.parse(text, (_, value: unknown, context?: { source?: string }) => {
    const source = context?.source ?? String(value);
    if (typeof value !== 'number' || fitsDouble(source)) return value;
    throw new RangeError(`${source} has too many digits to send exactly. Put it in quotes.`);
  });
