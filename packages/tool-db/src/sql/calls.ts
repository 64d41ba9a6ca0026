import { type Token, is } from './tokens.ts';

/** A name in a place where it may call a function. */
export interface FunctionCall {
  schema?: string;
  name: string;
  /** Written `x.name`, which PostgreSQL reads as `name(x)` if there is no such column. */
  fieldOf?: 'row' | 'anything';
}

const isName = (token?: Token) => token?.kind === 'word' || token?.kind === 'name';
const BARE_FUNCTION = /^(?:current_\w+|localtime\w*|\w*user|collation)$/;

/** Whether a FROM clause may hold a function, whose alias can stand for a value of any type. */
function maySelectFromFunction(tokens: readonly Token[]) {
  const from = tokens.findIndex((token) => is(token, 'from'));
  return tokens.some((token, at) => {
    if (from < 0 || at < from || !is(token, 'from', 'join', 'lateral', ',', '(')) return false;
    let name = at + 1;
    while (is(tokens[name + 1], '.')) name += 2;
    if (!isName(tokens[name])) return false;
    return is(tokens[name + 1], '(') || BARE_FUNCTION.test(tokens[name]?.text ?? '');
  });
}

/** For the index of each opening parenthesis, the index after its closing one. */
function groupEnds(tokens: readonly Token[]) {
  const ends = new Map<number | undefined, number>();
  const open: number[] = [];
  tokens.forEach((token, at) => {
    if (is(token, '(')) open.push(at);
    else if (is(token, ')')) ends.set(open.pop(), at + 1);
  });
  return ends;
}

const VERBS = 'with select values table insert update delete merge'.split(' ');

/**
 * Where the queries of WITH clauses are named. The clause is followed from its start, because
 * `, f(a) AS (…)` in a FROM clause looks the same and is a call.
 */
function commonTableNames(tokens: readonly Token[]) {
  const names = new Set<number>();
  const ends = groupEnds(tokens);
  const main = tokens.findIndex((token) => is(token, ...VERBS));
  tokens.forEach((token, start) => {
    // Elsewhere, the word may be that of WITH ORDINALITY.
    if (!is(token, 'with') || !(start === main || is(tokens[start - 1], '('))) return;
    let at = is(tokens[start + 1], 'recursive') ? start + 1 : start;
    do {
      names.add(++at);
      at = ends.get(at + 1) ?? at + 1;
      while (is(tokens[at], 'as', 'not', 'materialized')) at++;
      at = ends.get(at) ?? tokens.length;
    } while (is(tokens[at], ','));
  });
  return names;
}

/** Every name after a dot, or before a parenthesis that does not list its columns. */
export function callsOf(tokens: readonly Token[]): FunctionCall[] {
  const aliasesAreRows = !maySelectFromFunction(tokens);
  const commonTables = commonTableNames(tokens);
  return tokens.flatMap((token, at): FunctionCall[] => {
    if (!isName(token) || commonTables.has(at) || is(tokens[at - 1], 'as')) return [];
    const name = token.text;
    const dotted = is(tokens[at - 1], '.');
    const schema = dotted && isName(tokens[at - 2]) ? tokens[at - 2]?.text : undefined;
    if (is(tokens[at + 1], '(')) return [{ schema, name }];
    if (!dotted) return [];
    // In `(x).a.name`, what stands before the dot is a field and not an alias.
    const ofRow = aliasesAreRows && schema !== undefined && !is(tokens[at - 3], '.');
    return [{ name, fieldOf: ofRow ? 'row' : 'anything' }];
  });
}
