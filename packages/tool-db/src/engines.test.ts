import { join } from 'node:path';
import { afterAll, beforeAll, describe } from 'vitest';
import { connectionCases } from '../test/cases/connections.ts';
import { exportCases } from '../test/cases/export.ts';
import { diagnosisCases } from '../test/cases/diagnosis.ts';
import { operationCases } from '../test/cases/operation.ts';
import { pagingCases } from '../test/cases/paging.ts';
import { readOnlyCases } from '../test/cases/read-only.ts';
import { safeWriteCases } from '../test/cases/safe-writes.ts';
import { schemaCases } from '../test/cases/schema.ts';
import { tlsCases } from '../test/cases/tls.ts';
import { valueCases } from '../test/cases/values.ts';
import { writeCases } from '../test/cases/writes.ts';
import { ENGINES, SHOP, openSource } from '../test/databases.ts';

const CASES = Object.entries({
  values: valueCases,
  'read-only': readOnlyCases,
  paging: pagingCases,
  export: exportCases,
  schema: schemaCases,
  writes: writeCases,
  'safe writes': safeWriteCases,
  diagnosis: diagnosisCases,
  operation: operationCases,
});

// The cases share one file, so that each server is started once.
for (const { name, kind, start } of ENGINES) {
  describe.skipIf(!start)(`${name}`, () => {
    const db = { name, kind, pick: (choices) => choices[name] ?? choices[kind] ?? choices.other };
    beforeAll(async () => {
      db.server = await start({
        tls: true,
        settings: { shared_preload_libraries: 'pg_stat_statements' },
      });
      await db.server.sql(SHOP);
      // One connection, so that state left by a call would meet the next.
      const config = { exportFolder: join(db.server.folder, 'exports') };
      db.deck = await openSource({ url: db.server.url, connections: 1 }, { config });
    }, 180_000);
    afterAll(async () => {
      await db.deck?.close();
      await db.server?.stop();
    });

    const serverCases =
      kind === 'sqlite' ? [] : Object.entries({ tls: tlsCases, connections: connectionCases });
    describe.for([...CASES, ...serverCases])('%s', ([, cases]) => {
      cases(db);
    });
  });
}
