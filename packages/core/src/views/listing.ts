import type { Tool } from '@modelcontextprotocol/server';
import type { Catalog } from '../catalog/catalog.ts';
import { appOnly, isFor, withView } from './apps.ts';

/** A catalog's tools, as listed to a client that shows views or to one that does not. */
export function listTools(catalog: Catalog, apps: boolean): Tool[] {
  const entries = [...catalog.tools.values()];
  if (!apps) {
    return entries
      .filter((entry) => catalog.lists(entry) && isFor('model', entry.listed))
      .map(({ listed }) => listed);
  }
  const withViews = new Set(entries.filter(({ viewUri }) => viewUri).map(({ owner }) => owner));
  return entries.flatMap((entry) => {
    const { listed, owner, viewUri: uri } = entry;
    if (uri && catalog.find('resource', uri)) return withView(listed, uri);
    if (catalog.lists(entry)) return uri ? withView(listed, undefined) : listed;
    // Under tool search. A host lets a view call only what is listed.
    return withViews.has(owner) && isFor('app', listed) ? appOnly(listed) : [];
  });
}
