import { ToolError } from '@plugdeck/core';
import { type Statement, createsRoutine } from '../sql/script.ts';
import { changesRows, commandsOf } from '../sql/verbs.ts';

const commands = ({ tokens }: Statement) => (createsRoutine(tokens) ? [] : commandsOf(tokens));

/** `UPDATE` or `DELETE`, if one of the statements runs such a command without WHERE. */
export function withoutWhere(statements: readonly Statement[]): string | undefined {
  return statements
    .flatMap(commands)
    .find(({ verb, hasWhere }) => !hasWhere && (verb === 'update' || verb === 'delete'))
    ?.verb?.toUpperCase();
}

/** Whether the statement may change rows that the database leaves out of its count. */
function hidesChanges(statement: Statement) {
  if (['truncate', 'call', 'do', 'execute', 'load'].includes(statement.verb)) return true;
  const writing = commands(statement).filter(({ verb }) => changesRows(verb));
  return writing.length > (changesRows(statement.verb) ? 1 : 0);
}

/** Refuses `expectRows` where a matching count would prove nothing. */
export function refuseUncounted(statements: readonly Statement[]): void {
  if (statements.some(({ verb }) => changesRows(verb)) && !statements.some(hidesChanges)) return;
  throw new ToolError(
    'Refused: expectRows needs INSERT, UPDATE, DELETE or MERGE statements. The database does not count the rows of DDL, TRUNCATE, a procedure or a WITH query that writes.',
  );
}
