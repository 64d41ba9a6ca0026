import {
  type ContentBlock,
  type InputRequest,
  type JSONRPCRequest,
  PROTOCOL_VERSION_META_KEY,
  ProtocolError,
  ProtocolErrorCode,
  UnsupportedProtocolVersionError,
} from '@modelcontextprotocol/server';
import type { Result } from '../plugin/deck.ts';
import { isRecord } from '../validation/json-schema.ts';

/** The first stateless revision. Revisions are dates, so they compare as strings. */
export const MODERN = '2026-07-28';

/** The revision that brought each feature. */
export const SINCE = {
  audio: '2025-03-26',
  progressMessage: '2025-03-26',
  toolAnnotations: '2025-03-26',
  elicitation: '2025-06-18',
  resourceLinks: '2025-06-18',
  structuredContent: '2025-06-18',
  titles: '2025-06-18',
  icons: '2025-11-25',
  primingEvent: '2025-11-25',
  richQuestions: '2025-11-25',
} as const;

/** The revision that a request names in its `_meta`, as each does from 2026-07-28 on. */
export const claimedRevision = ({ params }: JSONRPCRequest): unknown =>
  params?._meta?.[PROTOCOL_VERSION_META_KEY];

/** Whether a request stands alone, rather than opening or belonging to a session. */
export function isStateless(request: JSONRPCRequest): boolean {
  const claimed = claimedRevision(request);
  return request.method === 'initialize' ? claimed === MODERN : claimed !== undefined;
}

/** Why a request that stands alone is not one of 2026-07-28. */
export function revisionError(request: JSONRPCRequest): ProtocolError | undefined {
  const requested = claimedRevision(request) ?? request.params?.protocolVersion;
  if (requested === MODERN) return undefined;
  if (typeof requested === 'string')
    return new UnsupportedProtocolVersionError({ supported: [MODERN], requested });
  const message = `Invalid params: _meta needs "${PROTOCOL_VERSION_META_KEY}", a string.`;
  return new ProtocolError(ProtocolErrorCode.InvalidParams, message);
}

function without<Item extends object>(item: Item, fields: string[]): Item {
  if (!fields.some((field) => field in item)) return item;
  return Object.fromEntries(Object.entries(item).filter(([key]) => !fields.includes(key))) as Item;
}

/** A list's item without the fields that `revision` lacks. */
export function itemFor<Item extends object>(revision: string, item: Item): Item {
  if (revision >= SINCE.icons) return item;
  const lacking = ['icons', 'execution'];
  if (revision < SINCE.titles) lacking.push('title', '_meta', 'outputSchema');
  if (revision < SINCE.toolAnnotations && 'inputSchema' in item) lacking.push('annotations');
  return without(item, lacking);
}

// An older client throws on a block that it does not know, so that block becomes words.
function blockFor(revision: string, block: ContentBlock): ContentBlock {
  if (block.type === 'audio' && revision < SINCE.audio) {
    const text = `[Audio (${block.mimeType}) left out: protocol ${revision} cannot carry it.]`;
    return { type: 'text', text };
  }
  if (block.type === 'resource_link' && revision < SINCE.resourceLinks) {
    const about = block.description ? ` (${block.description})` : '';
    return { type: 'text', text: `Resource ${block.name}: ${block.uri}${about}` };
  }
  return itemFor(revision, block);
}

/** A result as `revision` can carry it, with nothing dropped in silence. */
export function resultFor(revision: string, result: Result): Result {
  if (revision >= MODERN) return result;
  const uncached = without(result, ['ttlMs', 'cacheScope']);
  if (revision >= SINCE.icons) return uncached;
  const older: Record<string, unknown> = { ...uncached };
  if (Array.isArray(older.messages)) {
    older.messages = older.messages.map((message: { content: ContentBlock }) => ({
      ...message,
      content: blockFor(revision, message.content),
    }));
  }
  if (Array.isArray(older.content)) {
    const content = older.content.map((block: ContentBlock) => blockFor(revision, block));
    if (revision < SINCE.structuredContent && older.structuredContent !== undefined) {
      const told = result.content;
      if (Array.isArray(told) && !told.some((block: ContentBlock) => block.type === 'text')) {
        content.push({ type: 'text', text: JSON.stringify(older.structuredContent) });
      }
      delete older.structuredContent;
    }
    older.content = content;
  }
  return older as Result;
}

/** Whether `revision` has the words for a question. */
export function carries(revision: string, request: InputRequest): boolean {
  if (revision >= SINCE.richQuestions || request.method === 'roots/list') return true;
  if (request.method === 'sampling/createMessage') {
    const known = ['text', 'image', ...(revision >= SINCE.audio ? ['audio'] : [])];
    const { tools, messages } = request.params;
    return (
      !tools && messages.every(({ content }) => 'type' in content && known.includes(content.type))
    );
  }
  if (request.params.mode === 'url') return false;
  const fields: unknown[] = Object.values(request.params.requestedSchema.properties);
  return fields.every((field) => isRecord(field) && field.type !== 'array');
}
