import { join } from 'node:path';
import { afterAll, beforeAll, describe } from 'vitest';
import { ENGINES, SHOP, openSource } from './databases.ts';

/** Declares `cases(db)` for each engine, on one server that they share. */
export function onEachEngine(cases) {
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

      cases(db);
    });
  }
}
