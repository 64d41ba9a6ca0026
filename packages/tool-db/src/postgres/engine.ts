import { ToolError } from '@plugdeck/core';
import { LRUCache } from 'lru-cache';
import * as z from 'zod';
import type { ServerAddress } from '../address.js';
import type { SourceSettings } from '../config.js';
import type { Column, Engine } from '../engine.js';
import { NotReadOnly } from '../errors.js';
import { selectFrom } from '../schema/catalog.js';
import { connectTo } from '../server/connect.js';
import { FunctionGuard } from '../server/function-guard.js';
import { PooledEngine } from '../server/pooled-engine.js';
import { DIALECTS } from '../sql/dialects.js';
import { callsOf, checkStatement, refuseInto } from '../sql/statement.js';
import { type Token, is } from '../sql/tokens.js';
import { volatileFunctions } from './functions.js';
import { openSession } from './session.js';

export { catalog } from './catalog.js';

const TYPE_NAMES = `select o::text as oid, pg_catalog.format_type(o, null) as name
  from pg_catalog.unnest($1::oid[]) o`;
const typeRow = z.object({ oid: z.string(), name: z.string() });

/** A read-only transaction does not stop EXPLAIN ANALYZE from creating a table. */
function refuseNewTables(tokens: readonly Token[]) {
  const verb = tokens.find((token) => is(token, 'select', 'insert', 'merge', 'create', 'refresh'));
  if (is(tokens[0], 'explain') && is(verb, 'create', 'refresh')) {
    throw new NotReadOnly('this explains a CREATE or REFRESH');
  }
  // The plan of an INSERT or MERGE may be asked for. The server refuses to run one.
  const ownInto = verb && is(verb, 'insert', 'merge') ? tokens.indexOf(verb) + 1 : -1;
  refuseInto(tokens.filter((_, at) => at !== ownInto));
}

/** A PostgreSQL database. */
export function open(address: ServerAddress, settings: SourceSettings): Engine {
  const server = new PooledEngine(settings, () =>
    connectTo(address, (tls) => openSession(address, tls, settings.timeoutSeconds)),
  );
  const functions = new FunctionGuard(settings.allowFunctions, volatileFunctions(server));
  const typeNames = new LRUCache<string, string>({ max: 2000, ttl: 60_000 });

  async function nameTypes(columns: Column[], signal: AbortSignal) {
    const names = new Map(columns.map(({ type }) => [type, typeNames.get(type)]));
    const missing = [...names.keys()].filter((oid) => !names.get(oid));
    if (missing.length > 0) {
      const rows = await selectFrom(server, signal)(typeRow, TYPE_NAMES, `{${missing.join()}}`);
      for (const { oid, name } of rows) {
        const short = name.replace(' without time zone', '').replace(' with time zone', 'tz');
        names.set(oid, short);
        typeNames.set(oid, short);
      }
    }
    for (const column of columns) column.type = names.get(column.type) ?? column.type;
  }

  return {
    close: () => server.close(),
    async run(job, signal) {
      if (job.mode === 'catalog') return server.run(job, signal);
      const tokens = checkStatement(job, DIALECTS.postgres);
      if (job.mode === 'write') {
        if (is(tokens[0], 'copy')) throw new ToolError('COPY is not supported. Use INSERT.');
        const snapshot = await server.run(job, signal).finally(() => functions.forget());
        // The write is committed, so it must not be reported as failed. Types then stay OIDs.
        await nameTypes(snapshot.columns, signal).catch(() => {});
        return snapshot;
      }
      refuseNewTables(tokens);
      const calls = callsOf(tokens);
      const snapshot = await functions.around(calls, signal, () => server.run(job, signal));
      await nameTypes(snapshot.columns, signal);
      return snapshot;
    },
  };
}
