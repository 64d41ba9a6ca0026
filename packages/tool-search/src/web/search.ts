import { ToolError, isToolError } from '@plugdeck/core';
import type { Owner } from '../owner.ts';
import type { Query } from '../providers/provider.ts';
import type { SearchService } from './search-service.ts';

/** The answer of the first service that works, with a note on each one that did not. */
export async function searchWeb(services: SearchService[], query: Query, owner: Owner) {
  const failures: string[] = [];
  for (const service of services) {
    try {
      const { results, notes } = await service.search(query, owner);
      // An encyclopedia's silence says nothing about the web that could not be searched.
      if (service.type === 'wikipedia' && failures.length > 0 && results.length === 0) {
        throw new ToolError('Wikipedia cannot stand in for this search.');
      }
      return { provider: service.label, results, notes: [...failures, ...notes] };
    } catch (error) {
      if (owner.signal.aborted || !isToolError(error)) throw error;
      failures.push(error.message);
    }
  }
  throw new ToolError(`The web could not be searched. ${failures.join(' ')}`);
}
