import { serialize } from 'pg-protocol';
import type { Param } from '../engine.ts';

/**
 * Commands of our own. Without a Sync between them, the server skips all that follows a failed one.
 * So a caller's statement can never run outside its transaction, though everything is sent at once.
 */
export const commands = (...texts: string[]): Buffer =>
  Buffer.concat(
    texts.flatMap((text) => [serialize.parse({ text }), serialize.bind(), serialize.execute()]),
  );

/** The messages that run a statement for at most `rows` rows, or for all if that is 0. */
export const execution = (
  text: string,
  params: readonly Param[],
  rows = 0,
  types?: number[],
): Buffer[] => [
  serialize.parse({ text, types }),
  serialize.bind({ values: params.map((value) => (value === null ? null : String(value))) }),
  serialize.describe({ type: 'P' }),
  serialize.execute({ rows }),
];
