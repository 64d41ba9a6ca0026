import { SQLITE } from '../sql/lexicons.js';
import { is, tokenize } from '../sql/tokens.js';

/** SQLite keeps CHECK constraints, which serve as its enums, only in the CREATE statement. */
export function checksOf(create: string): string[] {
  if (create.endsWith('…(cut)')) return ['-- CHECK constraints are not listed: too long a table.'];
  const checks: string[] = [];
  let depth = 0;
  let open: { start: number; depth: number } | undefined;
  for (const token of tokenize(create, SQLITE)) {
    if (is(token, 'check')) open = { start: token.start, depth };
    else if (is(token, '(')) depth++;
    else if (is(token, ')') && --depth === open?.depth) {
      checks.push(create.slice(open.start, token.end));
      open = undefined;
    }
  }
  return checks;
}
