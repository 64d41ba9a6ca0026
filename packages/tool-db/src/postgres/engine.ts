import type { ServerAddress } from '../address.ts';
import type { SourceSettings } from '../config.ts';
import type { Engine } from '../engine.ts';
import { NotReadOnly } from '../errors.ts';
import { Connector } from '../server/connect.ts';
import { FunctionGuard } from '../server/function-guard.ts';
import { PooledEngine } from '../server/pooled-engine.ts';
import { DIALECTS } from '../sql/dialects.ts';
import { callsOf } from '../sql/calls.ts';
import { checkScript, createsRoutine } from '../sql/script.ts';
import { checkStatement, refuseInto } from '../sql/statement.ts';
import { type Token, is } from '../sql/tokens.ts';
import { volatileFunctions } from './functions.ts';
import { parallelReader } from './parallel.ts';
import { openSession } from './session.ts';
import { typeNamer } from './type-names.ts';

export { catalog } from './catalog.ts';

// A dry run may call these, as it names the sequences that have advanced.
const SEQUENCE_FUNCTIONS = ['nextval', 'currval', 'lastval'];

/** A read-only transaction does not stop EXPLAIN ANALYZE from creating a table. */
function refuseNewTables(tokens: readonly Token[]) {
  const verb = tokens.find((token) => is(token, 'select', 'insert', 'merge', 'create', 'refresh'));
  if (is(tokens[0], 'explain') && is(verb, 'create', 'refresh')) {
    throw new NotReadOnly('this explains a CREATE or REFRESH');
  }
  // Any word can name a column after AS, unless that AS is itself such a name.
  const isLabel = (at: number) => is(tokens[at - 1], 'as') && !is(tokens[at - 2], 'as', '.');
  // Only an INTO after a SELECT in the same parentheses makes a table. Any other is that of an
  // INSERT or MERGE, whose plan may be asked for. The server refuses to run one.
  const selecting = [false];
  const afterSelect = tokens.filter((token, at) => {
    if (is(token, '(')) selecting.push(false);
    else if (is(token, ')')) selecting.pop();
    else if (is(token, 'select')) selecting[selecting.length - 1] = true;
    return selecting.at(-1) !== false && !isLabel(at);
  });
  refuseInto(afterSelect);
}

/** A PostgreSQL database. */
export function open(address: ServerAddress, settings: SourceSettings): Engine {
  const connector = new Connector(address);
  const server = new PooledEngine(settings, () =>
    connector.connect((tls) => openSession(address, tls, settings.timeoutSeconds)),
  );
  const functions = new FunctionGuard(settings.allowFunctions, volatileFunctions(server));
  const nameTypes = typeNamer(server);
  const read = parallelReader(server);

  return {
    protection: () => connector.protection,
    close: () => server.close(),
    async run(job, signal) {
      if (job.mode === 'catalog') return server.run(job, signal);
      const tokens = checkStatement(job, DIALECTS.postgres);
      refuseNewTables(tokens);
      const calls = callsOf(tokens);
      const snapshot = await functions.around(calls, signal, () => read(job, tokens, signal));
      await nameTypes(snapshot.columns, signal);
      return { ...snapshot, plan: is(tokens[0], 'explain') };
    },
    writer: {
      async check(request, signal) {
        const statements = checkScript(request, DIALECTS.postgres);
        if (!request.dryRun) return statements;
        const calls = statements
          .flatMap(({ tokens }) => (createsRoutine(tokens) ? [] : callsOf(tokens)))
          .filter(({ name }) => !SEQUENCE_FUNCTIONS.includes(name));
        await functions.refuseInDryRun(calls, signal);
        return statements;
      },
      async run(transaction, signal) {
        const result = await server.write(transaction, signal).finally(() => functions.forget());
        // The write is committed, so it must not be reported as failed. Types then stay OIDs.
        await nameTypes(
          result.results.flatMap(({ columns }) => columns),
          signal,
        ).catch(() => {});
        return result;
      },
    },
  };
}
