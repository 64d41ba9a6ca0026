import { type Lexicon, is, lenient, tokenize } from '../sql/tokens.ts';

// How MySQL marks a constraint that rows need not meet.
const NOT_ENFORCED = ' /*!80016 NOT ENFORCED */';

/** The CHECK constraints of a CREATE TABLE: the one place where SQLite and every MySQL have them. */
export function checksOf(create: string, lexicon: Lexicon): string[] {
  if (create.endsWith('…(cut)')) return ['-- CHECK constraints are not listed: too long a table.'];
  const checks: string[] = [];
  let depth = 0;
  let open: { start: number; depth: number } | undefined;
  for (const token of tokenize(create, lenient(lexicon))) {
    if (is(token, 'check')) open = { start: token.start, depth };
    else if (is(token, '(')) depth++;
    else if (is(token, ')') && --depth === open?.depth) {
      if (!create.startsWith(NOT_ENFORCED, token.end)) {
        checks.push(create.slice(open.start, token.end));
      }
      open = undefined;
    }
  }
  return checks;
}
