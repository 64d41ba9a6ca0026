import * as z from 'zod';
import type { ServerAddress } from '../address.ts';
import type { SourceSettings } from '../config.ts';
import type { Engine } from '../engine.ts';
import { NotReadOnly } from '../errors.ts';
import { selectFrom } from '../schema/catalog.ts';
import { Connector } from '../server/connect.ts';
import { FunctionGuard } from '../server/function-guard.ts';
import { PooledEngine } from '../server/pooled-engine.ts';
import { callsOf } from '../sql/calls.ts';
import { DIALECTS } from '../sql/dialects.ts';
import { mysqlLexicon } from '../sql/lexicons.ts';
import { checkScript } from '../sql/script.ts';
import { type Dialect, checkStatement, refuseInto } from '../sql/statement.ts';
import { type Token, hasPair, is } from '../sql/tokens.ts';
import { functionsWithEffects } from './functions.ts';
import { Connection } from './connection.ts';
import { refuseIrreversible } from './rollback.ts';
import { openSession } from './session.ts';

export { catalog } from './catalog.ts';

/** What a read-only transaction lets through, apart from INTO and functions. */
function refuseSideEffects(tokens: readonly Token[]) {
  // MariaDB's ANALYZE SELECT only measures. ANALYZE TABLE rewrites statistics.
  if (is(tokens[0], 'analyze') && !is(tokens[1], 'select', 'with', 'format', '(')) {
    throw new NotReadOnly('ANALYZE may only be followed by a query');
  }
  if (
    hasPair(tokens, 'for', 'update') ||
    hasPair(tokens, 'for', 'share') ||
    hasPair(tokens, 'lock', 'in')
  ) {
    throw new NotReadOnly('this would lock rows against writers');
  }
}

/** Whether the statement asks for a plan. `EXPLAIN orders` lists a table's columns instead. */
const asksForPlan = (tokens: readonly Token[]) =>
  is(tokens[0], 'explain', 'describe', 'desc', 'analyze') &&
  tokens.some((token) => is(token, 'select', 'table', 'values', 'for'));

const functionCalls = (tokens: readonly Token[]) =>
  callsOf(tokens).filter(({ fieldOf }) => !fieldOf);

/** A MySQL or MariaDB database. */
export function open(address: ServerAddress, settings: SourceSettings): Engine {
  // Quoting depends on the mode, so it is read once and then set for every statement.
  let known: { sqlMode: string; dialect: Dialect } | undefined;
  const connector = new Connector(address);
  const connect = () => connector.connect((tls) => Connection.open(address, tls));
  const server = new PooledEngine(settings, () =>
    openSession(connect, settings.timeoutSeconds, () => known?.sqlMode),
  );
  const functions = new FunctionGuard(settings.allowFunctions, functionsWithEffects(server));

  async function learnDialect(signal: AbortSignal) {
    if (known) return known.dialect;
    const row = z.object({ mode: z.string().regex(/^[\w,]*$/) });
    const [found] = await selectFrom(server, signal)(row, 'select @@sql_mode as mode');
    const sqlMode = found?.mode ?? '';
    known ??= { sqlMode, dialect: { ...DIALECTS.mysql, lexicon: mysqlLexicon(sqlMode) } };
    return known.dialect;
  }

  return {
    protection: () => connector.protection,
    close: () => server.close(),
    async run(job, signal) {
      if (job.mode === 'catalog') return server.run(job, signal);
      const tokens = checkStatement(job, await learnDialect(signal));
      refuseInto(tokens);
      refuseSideEffects(tokens);
      const plan = asksForPlan(tokens);
      const read = () => server.run({ ...job, planFreely: plan }, signal);
      return { ...(await functions.around(functionCalls(tokens), signal, read)), plan };
    },
    writer: {
      async check(request, signal) {
        const dialect = await learnDialect(signal);
        const statements = checkScript(request, dialect);
        if (request.dryRun || request.expectRows !== undefined || statements.length > 1) {
          await refuseIrreversible(selectFrom(server, signal), statements, dialect.lexicon);
        }
        if (request.dryRun) {
          await functions.refuseInDryRun(
            statements.flatMap(({ tokens }) => functionCalls(tokens)),
            signal,
          );
        }
        return statements;
      },
      run: (transaction, signal) =>
        server.write(transaction, signal).finally(() => functions.forget()),
    },
  };
}
