import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { scratchFolder } from '../../../tests/support/environment.ts';
import { open } from './open.ts';

/** Serves the folder `notes` of a scratch folder that holds `files`. */
export async function library(files, { folders = ['notes'], ...config } = {}) {
  const root = await scratchFolder();
  const at = (path) => join(root, path);
  const write = (path, content) => {
    mkdirSync(dirname(at(path)), { recursive: true });
    writeFileSync(at(path), content);
  };
  for (const [path, content] of Object.entries(files)) write(path, content);
  const deck = await open({ folders: folders.map(at), ...config });
  const search = (query) => deck.call('search_documents', { query, maxResults: 10 });
  const paths = async (query) => (await search(query)).data.results.map(({ path }) => path).sort();
  const read = (path, offset) => deck.call('read_document', { path, offset });
  return { deck, at, write, search, paths, read };
}
