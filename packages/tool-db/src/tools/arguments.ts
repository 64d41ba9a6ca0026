import * as z from 'zod';
import type { Source } from '../source.ts';
import { DIALECTS } from '../sql/dialects.ts';

/** One statement's text. */
export const statement = z.string().max(200_000);

/** The values of a statement's placeholders. */
export function params(sources: readonly Source[]) {
  const styles = new Set(sources.map(({ kind }) => DIALECTS[kind].placeholders));
  const style = styles.size > 1 ? '$1, $2, … (PostgreSQL) or ?' : [...styles].join();
  return z
    .array(
      z.union(
        [z.string().describe('Also dates and big numbers'), z.number(), z.boolean(), z.null()],
        'Pass an array or object as a string, such as "{1,2}" for a PostgreSQL array',
      ),
    )
    .max(10_000)
    .optional()
    .describe(`Values for the placeholders ${style} in order`);
}

/** Which source to use. */
export function source(sources: readonly Source[], required = sources.length > 1) {
  const names = sources.map(({ name }) => name);
  if (!required) return z.string().optional().describe(`Default: ${names.join()}`);
  // Listed as a choice, but checked by `pickSource`, whose error guesses the name that was meant.
  return z.string().meta({ enum: names }).optional().describe('Required');
}

/** Where to go on in an earlier result. */
export const cursor = z.string().optional().describe('From the previous page, to get the next');

/** The sources with their engines, so that the model writes the right dialect. */
export const labels = (sources: readonly Source[]): string =>
  sources.map(({ label }) => label).join('; ');
