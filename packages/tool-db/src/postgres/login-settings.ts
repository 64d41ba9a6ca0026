import pg from 'pg';
import * as z from 'zod';

// DDL that waits for a lock makes everyone else wait behind it.
const LOCK_SECONDS = 5;

const seconds = (setting: string) =>
  `nullif(extract(epoch from current_setting('${setting}')::interval), 0)::float8`;

const QUESTION = `select
  least(${seconds('statement_timeout')}, $1) as "statementSeconds",
  least(${seconds('lock_timeout')}, ${LOCK_SECONDS}) as "lockSeconds",
  (select min(name) from unnest($2::text[]) name where name <> '$user' and not exists (
    select from pg_namespace where nspname = name and has_schema_privilege(oid, 'usage'))) as missing`;

const answer = z.object({
  statementSeconds: z.number(),
  lockSeconds: z.number(),
  missing: z.string().nullable(),
});

/** The time limits and search path of this login's transactions. Its own limits are never raised. */
export async function loginSettings(client: pg.Client, timeoutSeconds: number, schema?: string) {
  const schemas = schema?.split(',').map((name) => name.trim().replace(/^"(.*)"$/, '$1')) ?? [];
  const { rows } = await client.query(QUESTION, [timeoutSeconds, schemas]);
  const { missing, ...limits } = answer.parse(rows[0]);
  // The server would skip it, and answer from tables of the same names in `public`.
  if (missing !== null) {
    throw new Error(`the URL's schema "${missing}" does not exist, or this login may not use it`);
  }
  return { ...limits, searchPath: schemas.map((name) => pg.escapeIdentifier(name)).join() };
}
