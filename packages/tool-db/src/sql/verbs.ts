import { type Token, is } from './tokens.ts';

const ROW_VERBS = ['insert', 'replace', 'update', 'delete', 'merge'];
const VERBS = [...ROW_VERBS, 'select', 'values', 'table'];

/** A statement, or one of its WITH queries. */
interface Command {
  verb?: string;
  hasWhere: boolean;
}

/** Whether a statement with this verb inserts, updates or deletes rows, and counts them. */
export const changesRows = (verb = ''): boolean => ROW_VERBS.includes(verb);

/** The command that a statement runs, then those of the WITH queries within it. */
export function commandsOf(tokens: readonly Token[]): [Command, ...Command[]] {
  const [first, second] = tokens;
  // After these, the verb comes later: EXPLAIN ANALYZE DELETE and SET STATEMENT … FOR DELETE run it.
  const prefixed =
    is(first, 'with', 'explain', 'analyze') || (is(first, 'set') && is(second, 'statement'));
  const main: Command = { verb: prefixed ? undefined : first?.text, hasWhere: false };
  const nested: Command[] = [];
  const open: (Command | undefined)[] = [main];
  tokens.forEach((token, at) => {
    const command = open.at(-1);
    if (is(token, '(')) {
      const opensQuery =
        is(tokens[at - 1], 'as', 'materialized') && is(tokens[at + 1], 'with', ...VERBS);
      if (opensQuery) nested.push({ hasWhere: false });
      open.push(opensQuery ? nested.at(-1) : undefined);
    } else if (is(token, ')')) open.pop();
    else if (!command || is(tokens[at - 1], '.')) return;
    else if (is(token, 'where')) command.hasWhere = true;
    // A WITH query may be named `replace` or `update`.
    else if (is(token, ...VERBS) && !is(tokens[at - 1], 'with', 'recursive', ','))
      command.verb ??= token.text;
  });
  return [main, ...nested];
}

/** What a statement does, in lower case: `delete` for `WITH … DELETE`, else its first word. */
export function verbOf(tokens: readonly Token[]): string {
  const [first] = tokens;
  return (is(first, 'with') ? commandsOf(tokens)[0].verb : first?.text) ?? 'select';
}
