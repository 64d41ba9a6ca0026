import * as z from 'zod';
import type { ServerAddress } from '../address.ts';
import type { SourceSettings } from '../config.ts';
import type { Engine, Snapshot } from '../engine.ts';
import { NotReadOnly } from '../errors.ts';
import { selectFrom } from '../schema/catalog.ts';
import { Connector } from '../server/connect.ts';
import { FunctionGuard } from '../server/function-guard.ts';
import { PooledEngine } from '../server/pooled-engine.ts';
import { callsOf } from '../sql/calls.ts';
import { DIALECTS } from '../sql/dialects.ts';
import { mysqlLexicon } from '../sql/lexicons.ts';
import { type Dialect, changesRows, checkStatement, refuseInto } from '../sql/statement.ts';
import { type Token, is } from '../sql/tokens.ts';
import { functionsWithEffects } from './functions.ts';
import { Connection } from './connection.ts';
import { openSession } from './session.ts';

export { catalog } from './catalog.ts';

const hasPair = (tokens: readonly Token[], first: string, second: string) =>
  tokens.some((token, at) => is(token, first) && is(tokens[at + 1], second));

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

function rowsChanged(
  tokens: readonly Token[],
  { changed, records = Infinity, returned }: Snapshot,
) {
  if (!changesRows(tokens)) return undefined;
  // With RETURNING, the server sends the changed rows instead of their number.
  if (changed === undefined) {
    return tokens.some((token) => is(token, 'returning')) ? returned : undefined;
  }
  // The server counts a row twice if it took the place of another.
  const upserts = is(tokens[0], 'replace') || hasPair(tokens, 'duplicate', 'key');
  return upserts ? Math.min(changed, records) : changed;
}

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
      const tokens = checkStatement(job, known?.dialect ?? (await learnDialect(signal)));
      if (job.mode === 'write') {
        const snapshot = await server.run(job, signal).finally(() => functions.forget());
        return { ...snapshot, changed: rowsChanged(tokens, snapshot) };
      }
      refuseInto(tokens);
      refuseSideEffects(tokens);
      const calls = callsOf(tokens).filter(({ fieldOf }) => !fieldOf);
      return functions.around(calls, signal, () => server.run(job, signal));
    },
  };
}
