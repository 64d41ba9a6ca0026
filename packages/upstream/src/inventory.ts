import { hash } from 'node:crypto';
import { setImmediate as nextTurn } from 'node:timers/promises';
import {
  type Prompt,
  ProtocolError,
  ProtocolErrorCode,
  type Resource,
  type ResourceTemplateType,
  type Tool,
  isSpecType,
} from '@modelcontextprotocol/server';
import {
  type SkillManifest,
  assertJson,
  isRecord,
  matcher,
  headerParameters,
} from '@plugdeck/core/host';
import type { Connection } from './connection.ts';
import { request } from './requests.ts';
import { isSkill } from './skill-manifest.ts';
import { type Fields, UpstreamError } from './transport/transport.ts';

/** What a server lists, under its own names. */
export interface Inventory {
  tools: Tool[];
  prompts: Prompt[];
  resources: Resource[];
  resourceTemplates: ResourceTemplateType[];
  skills: SkillManifest[];
}

/** One of a server's lists. */
export type ListName = keyof Inventory;

/** The lists that each capability brings. */
export const LISTS = {
  tools: ['tools'],
  prompts: ['prompts'],
  resources: ['resources', 'resourceTemplates', 'skills'],
} as const;

const MOST_ENTRIES = 10_000;
const ITEMS_PER_TURN = 100;

const IS_VALID: Record<ListName, (item: unknown) => boolean> = {
  tools: isSpecType.Tool,
  prompts: isSpecType.Prompt,
  resources: isSpecType.Resource,
  resourceTemplates: (item) =>
    isSpecType.ResourceTemplate(item) && Boolean(matcher(item.uriTemplate)),
  skills: isSkill,
};

const asObjectSchema = (schema: unknown) =>
  isRecord(schema) && !('type' in schema) ? { type: 'object', ...schema } : schema;

// Many servers write `null` for a field that they leave out, `{}` for no parameters, or no name.
function mend(list: ListName, item: unknown, { modern }: Connection): Fields | undefined {
  if (!isRecord(item)) return undefined;
  const kept = Object.fromEntries(Object.entries(item).filter(([, value]) => value !== null));
  if (list === 'skills') return kept;
  if (list !== 'tools') return { ...kept, name: kept.name ?? kept.uri ?? kept.uriTemplate };
  kept.inputSchema = asObjectSchema(kept.inputSchema ?? {});
  // Before 2026-07-28 output is always an object. Pydantic gives a recursive model as a bare `$ref`,
  // and the SDK would wrap the output of such a schema in `result`.
  if (!modern && kept.outputSchema) kept.outputSchema = asObjectSchema(kept.outputSchema);
  return kept;
}

/** The item as it is served, or the reason why it cannot be. */
function check(list: ListName, listed: unknown, connection: Connection): object | string {
  const item = mend(list, listed, connection);
  try {
    assertJson(item);
    if (!item || !IS_VALID[list](item)) return 'not valid MCP';
  } catch {
    return 'not valid MCP';
  }
  return list !== 'tools' || headerParameters(item.inputSchema).valid
    ? item
    : 'not valid MCP (x-mcp-header)';
}

/** The hash of each served item as its server listed it. */
const fingerprints = new WeakMap<object, string>();

async function* listedItems(connection: Connection, list: ListName) {
  const method = list === 'resourceTemplates' ? 'resources/templates/list' : `${list}/list`;
  const seen = new Set<string>();
  for (let cursor: unknown; seen.size < MOST_ENTRIES;) {
    const page = await request(connection, method, { cursor }).catch((error: unknown) => {
      if (!(error instanceof ProtocolError)) throw error;
      if (error.code === ProtocolErrorCode.MethodNotFound) return undefined;
      throw new UpstreamError(`refused ${method}: ${error.message}`);
    });
    yield* [page?.[list] ?? []].flat();
    if (!(cursor = page?.nextCursor)) return;
    const key = hash('sha256', JSON.stringify(cursor));
    if (seen.has(key)) return;
    seen.add(key);
  }
  throw new UpstreamError(`gave over ${MOST_ENTRIES} pages for ${method}`);
}

/**
 * Every page of a list. An item that is not valid MCP is left out with a warning, since a client
 * would refuse the gateway's whole list for it. An item of `before` that has not changed is
 * returned as the same object.
 */
export async function fetchList(
  connection: Connection,
  list: ListName,
  maxBytes: number,
  before: object[] = [],
) {
  const known = new Map(before.map((item) => [fingerprints.get(item), item]));
  const items: object[] = [];
  const leftOut = new Map<string, string[]>();
  const warnings: string[] = [];
  let [count, bytes] = [0, 0];
  for await (const listed of listedItems(connection, list)) {
    const text = JSON.stringify(listed);
    if (count === MOST_ENTRIES || (bytes += text.length) > maxBytes) {
      warnings.push(`Only its first ${count} ${list} are served.`);
      break;
    }
    if (++count % ITEMS_PER_TURN === 0) await nextTurn();
    const fingerprint = hash('sha256', `${connection.revision} ${text}`);
    const item = known.get(fingerprint) ?? check(list, listed, connection);
    if (typeof item === 'string') {
      const name = JSON.stringify((isRecord(listed) && (listed.name ?? listed.uri)) || null);
      leftOut.getOrInsert(item, []).push(name.slice(0, 100));
    } else {
      fingerprints.set(item, fingerprint);
      items.push(item);
    }
  }
  for (const [reason, names] of leftOut)
    warnings.push(`Left out of its ${list}, as ${reason}: ${names.slice(0, 5).join(', ')}.`);
  return { items, warnings };
}
