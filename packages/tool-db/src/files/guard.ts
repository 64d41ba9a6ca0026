import type { Job } from '../engine.ts';
import { NotReadOnly } from '../errors.ts';
import { DIALECTS } from '../sql/dialects.ts';
import { checkStatement } from '../sql/statement.ts';
import { type Token, is } from '../sql/tokens.ts';

// DuckDB can write to any file that it may read, even in a read-only transaction, and it counts
// `WITH x AS (COPY … TO …) SELECT` as a query. The forms that can write a file, or run text as SQL,
// are looked for in the raw text, so that no disagreement about quotes or comments can hide them.
const CALLS =
  /\b(query|json_execute_serialized_sql|(?:en|dis)able_(?:logging|profiling)|(?:create|destroy|(?:de)?register)_external_resource(?:_type)?)["']?[^!-~]*(?:\(|--|\/\*)/i;
const AS_TEXT = 'If that is only text to look for, pass it in params.';

function refuseFileWrites(sql: string) {
  const copy = sql.search(/\bcopy\b/i);
  if (copy >= 0 && /\bto\b/i.test(sql.slice(copy))) {
    throw new NotReadOnly('COPY … TO writes a file', `Use export_query. ${AS_TEXT}`);
  }
  const name = CALLS.exec(sql)?.[1];
  if (name) throw new NotReadOnly(`${name}() can do more than read`, AS_TEXT);
}

/** EXPLAIN ANALYZE runs any kind of statement. */
function refuseExplainedWrite(tokens: readonly Token[]) {
  const options = ['explain', 'analyze', 'analyse', 'format', 'json', 'text', '(', ')', ','];
  const verb = tokens.find((token) => !is(token, ...options));
  if (!is(verb, ...DIALECTS.files.reads)) {
    throw new NotReadOnly('EXPLAIN may only be followed by a query');
  }
}

/** The tokens of a statement that only reads. */
export function checkQuery(job: Job): Token[] {
  const tokens = checkStatement(job, DIALECTS.files);
  refuseExplainedWrite(tokens);
  refuseFileWrites(job.sql);
  return tokens;
}
