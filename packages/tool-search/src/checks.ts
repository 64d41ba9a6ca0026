import { type Finding, messageOf } from '@plugdeck/core';
import type { Library } from './documents/library.ts';
import type { SearchService } from './web/search-service.ts';

const PROBE = { query: 'weather', maxResults: 1, includeDomains: [], excludeDomains: [] };

/** Runs one real search, because nothing cheaper proves a key and a quota. */
export async function checkService(service: SearchService, signal: AbortSignal): Promise<Finding> {
  try {
    await service.search(PROBE, { signal });
    return { ok: true, message: `${service.label} answers searches.` };
  } catch (error) {
    const fix = 'Check the network, and providers in the config or SEARCH_PROVIDER.';
    return { ok: false, message: messageOf(error), fix };
  }
}

/** Counts the documents, and names those that cannot be read. */
export async function checkFolders(library: Library): Promise<Finding[]> {
  const { indexed, pending, failures } = await library.coverage();
  const ok = indexed + pending > 0;
  const message = `The folders hold ${indexed + pending} documents; ${indexed} are indexed so far.`;
  return [
    { ok, message, ...(!ok && { fix: 'Check folders. Git-ignored files are left out.' }) },
    ...failures.map((failure) => ({ ok: false, message: failure })),
  ];
}
