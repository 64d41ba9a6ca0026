import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { expect, test } from 'vitest';
import { scratchFolder } from '../../../../tests/support/environment.ts';
import { EXTRACT_WORKER } from '../worker-files.ts';
import { Indexer } from './indexer.ts';
import { PassageIndex } from './passage-index.ts';

test('names a full disk, still lists, and finds everything once there is room', async () => {
  const folder = await scratchFolder();
  for (const name of ['a.md', 'b.md']) {
    writeFileSync(join(folder, name), 'A walrus dives. '.repeat(20_000));
  }
  let pages = 30;
  const indexer = new Indexer({ folders: [folder], extractWorker: EXTRACT_WORKER.href }, () => {
    const database = new DatabaseSync('');
    const index = new PassageIndex(database);
    // SQLite reports this limit as it does a full disk.
    database.exec(`PRAGMA max_page_count = ${pages}`);
    return index;
  });
  const search = (refresh) => indexer.search({ query: 'walrus', limit: 4, refresh }).catch(String);

  await search(true);
  await expect.poll(() => search(false)).toContain('temporary files is full');
  expect((await indexer.list({ offset: 0 })).total).toBe(2);

  pages = 10_000;
  await search(true);
  await expect.poll(() => search(false)).toMatchObject({ indexed: 2, failed: 0, total: 534 });
});
