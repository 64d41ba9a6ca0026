import { afterAll, beforeAll, describe } from 'vitest';
import { connectionCases } from '../test/cases/connections.js';
import { operationCases } from '../test/cases/operation.js';
import { pagingCases } from '../test/cases/paging.js';
import { readOnlyCases } from '../test/cases/read-only.js';
import { schemaCases } from '../test/cases/schema.js';
import { tlsCases } from '../test/cases/tls.js';
import { valueCases } from '../test/cases/values.js';
import { writeCases } from '../test/cases/writes.js';
import { ENGINES, SHOP, openSource } from '../test/databases.js';

const CASES = Object.entries({
  values: valueCases,
  'read-only': readOnlyCases,
  paging: pagingCases,
  schema: schemaCases,
  writes: writeCases,
  operation: operationCases,
});

// The cases share one file, so that each server is started once.
for (const { name, kind, start } of ENGINES) {
  describe.skipIf(!start)(`${name}`, () => {
    const db = { name, kind, pick: (choices) => choices[name] ?? choices[kind] ?? choices.other };
    beforeAll(async () => {
      db.server = await start({ tls: true });
      await db.server.sql(SHOP);
      // One connection, so that state left by a call would meet the next.
      db.deck = await openSource({ url: db.server.url, connections: 1 });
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
