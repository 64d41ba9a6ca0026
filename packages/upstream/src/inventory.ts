import {
  type Prompt,
  ProtocolError,
  ProtocolErrorCode,
  type Resource,
  type ResourceTemplateType,
  type Tool,
  isSpecType,
} from '@modelcontextprotocol/server';
import { assertJson, isRecord, matcher } from '@plugdeck/core/host';
import type { Connection } from './connection.ts';
import { request } from './requests.ts';
import { UpstreamError } from './transport/transport.ts';

/** What a server lists, under its own names. */
export interface Inventory {
  tools: Tool[];
  prompts: Prompt[];
  resources: Resource[];
  resourceTemplates: ResourceTemplateType[];
}

/** One of a server's lists. */
export type ListName = keyof Inventory;

/** The lists that each capability brings. */
export const LISTS = {
  tools: ['tools'],
  prompts: ['prompts'],
  resources: ['resources', 'resourceTemplates'],
} as const;

const MOST_ENTRIES = 10_000;

const IS_VALID: Record<ListName, (item: unknown) => boolean> = {
  tools: isSpecType.Tool,
  prompts: isSpecType.Prompt,
  resources: isSpecType.Resource,
  resourceTemplates: (item) =>
    isSpecType.ResourceTemplate(item) && Boolean(matcher(item.uriTemplate)),
};

const asObjectSchema = (schema: unknown) =>
  isRecord(schema) && !('type' in schema) ? { type: 'object', ...schema } : schema;

// Many servers write `null` for a field that they leave out, `{}` for no parameters, or no name.
function mend(list: ListName, item: unknown, { modern }: Connection) {
  if (!isRecord(item)) return item;
  const kept = Object.fromEntries(Object.entries(item).filter(([, value]) => value !== null));
  if (list !== 'tools') return { ...kept, name: kept.name ?? kept.uri ?? kept.uriTemplate };
  kept.inputSchema = asObjectSchema(kept.inputSchema ?? {});
  // Before 2026-07-28 output is always an object. Pydantic gives a recursive model as a bare `$ref`,
  // and the SDK would wrap the output of such a schema in `result`.
  if (!modern && kept.outputSchema) kept.outputSchema = asObjectSchema(kept.outputSchema);
  return kept;
}

function isValid(list: ListName, item: unknown) {
  try {
    assertJson(item);
    return IS_VALID[list](item);
  } catch {
    return false;
  }
}

/**
 * Every page of a list. An item that is not valid MCP is left out with a warning, since a client
 * would refuse the gateway's whole list for it.
 */
export async function fetchList(connection: Connection, list: ListName) {
  const method = list === 'resourceTemplates' ? 'resources/templates/list' : `${list}/list`;
  const listed: unknown[] = [];
  const warnings: string[] = [];
  const cursors = new Set<unknown>();
  for (let cursor: unknown; !cursors.has(cursor);) {
    cursors.add(cursor);
    const page = await request(connection, method, { cursor }).catch((error: unknown) => {
      if (!(error instanceof ProtocolError)) throw error;
      if (error.code === ProtocolErrorCode.MethodNotFound) return undefined;
      throw new UpstreamError(`refused ${method}: ${error.message}`);
    });
    for (const item of [page?.[list] ?? []].flat()) listed.push(item);
    cursor = page?.nextCursor || undefined;
    if (listed.length > MOST_ENTRIES || cursors.size > MOST_ENTRIES) {
      warnings.push(`Only its first ${MOST_ENTRIES} ${list} are served.`);
      break;
    }
  }
  const items = listed.slice(0, MOST_ENTRIES).map((item) => mend(list, item, connection));
  const invalid = new Set(items.filter((item) => !isValid(list, item)));
  if (invalid.size > 0) {
    const names = [...invalid]
      .slice(0, 5)
      .map((item) => JSON.stringify((isRecord(item) && item.name) || null));
    warnings.push(`Left out of its ${list}, as not valid MCP: ${names.join(', ').slice(0, 300)}.`);
  }
  return { items: items.filter((item) => !invalid.has(item)), warnings };
}
