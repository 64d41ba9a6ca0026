import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll } from 'vitest';
import { openSource } from './databases.ts';

/** A folder that one source serves for a whole test file, so that DuckDB starts once. */
export function dataFolder() {
  const root = mkdtempSync(join(tmpdir(), 'plugdeck-data [1]-'));
  const folder = {
    root,
    deck: undefined,
    save: (name, content) => {
      writeFileSync(join(root, name), content);
      return join(root, name);
    },
    /** Saves a file, and selects all of its table. */
    read: async (name, content, table = name.replace(/\.\w+$/, '')) => {
      folder.save(name, content);
      const { text, data, isError } = await folder.deck.query(`select * from "${table}"`);
      if (isError) throw new Error(text);
      const columns = data.columns.map((column) => `${column.name} ${column.type}`);
      return { columns, rows: data.rows, note: data.note };
    },
  };
  beforeAll(async () => {
    const config = { exportFolder: join(root, 'exports') };
    folder.deck = await openSource({ url: `file:${root}`, connections: 1 }, { config });
  });
  afterAll(async () => {
    await folder.deck.close();
    rmSync(root, { recursive: true });
  });
  return folder;
}
