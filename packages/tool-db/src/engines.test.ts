import { describe } from 'vitest';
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
import { onEachEngine } from '../test/engines.ts';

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
onEachEngine((db) => {
  const serverCases =
    db.kind === 'sqlite' ? [] : Object.entries({ tls: tlsCases, connections: connectionCases });
  describe.for([...CASES, ...serverCases])('%s', ([, cases]) => {
    cases(db);
  });
});
