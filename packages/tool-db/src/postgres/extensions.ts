import * as z from 'zod';
import type { Select } from '../schema/catalog.ts';

const SCHEMA =
  'select extnamespace::regnamespace::text as name from pg_extension where extname = $1';

/** The schema of an extension as SQL, if it is installed in this database. */
export async function schemaOfExtension(
  select: Select,
  extension: string,
): Promise<string | undefined> {
  const [row] = await select(z.object({ name: z.string() }), SCHEMA, extension);
  return row?.name;
}
