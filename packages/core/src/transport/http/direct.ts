import {
  CLIENT_CAPABILITIES_META_KEY,
  CLIENT_INFO_META_KEY,
  type ClientCapabilities,
  type JSONRPCRequest,
  LOG_LEVEL_META_KEY,
  PROTOCOL_VERSION_META_KEY,
  SERVER_INFO_META_KEY,
} from '@modelcontextprotocol/server';
import { Unanswered } from '../../call/ask.js';
import { invoke } from '../../call/pipeline.js';
import type { Catalog } from '../../catalog/catalog.js';
import type { Kernel } from '../../kernel/kernel.js';
import type { Result } from '../../plugin/deck.js';
import { offers } from '../../protocol/exchange.js';
import { pageOf } from '../../protocol/lists.js';
import { MODERN } from '../../protocol/revisions.js';
import { isRecord } from '../../validation/json-schema.js';
import { sendJson, sendJsonText } from './respond.js';
import type { Posted, Stateless } from './stateless.js';

const toolLists = new WeakMap<Catalog, Buffer>();

/**
 * Answers the two commonest 2026-07-28 requests without building an SDK server, which would cost
 * several times the call. It takes only a request that the SDK's classifier accepted and that is
 * plainly valid, and returns `undefined` for the rest: every protocol error, stream and question
 * is the SDK's.
 */
export function answerDirectly(
  kernel: Kernel,
  stateless: Stateless,
  posted: Posted,
  { id, method, params }: JSONRPCRequest,
): Promise<void> | undefined {
  const {
    request: { headers },
    response,
    caller,
  } = posted;
  const { _meta = {}, name, arguments: args = {}, ...others } = params ?? {};
  if (headers['mcp-protocol-version'] !== MODERN || headers['mcp-method'] !== method)
    return undefined;
  if (Object.keys(others).length > 0) return undefined;
  if ('progressToken' in _meta || LOG_LEVEL_META_KEY in _meta) return undefined;
  const catalog = kernel.catalog.visibleTo(caller);
  const stamp = (result: { _meta?: object }) => ({
    ...result,
    resultType: 'complete',
    _meta: { [SERVER_INFO_META_KEY]: kernel.info, ...result._meta },
  });

  if (method === 'tools/list' && !kernel.registry.filling) {
    let list = toolLists.get(catalog);
    if (!list) {
      const { items, ...rest } = pageOf(kernel, MODERN, kernel.listing(caller).tools);
      const result = { tools: items, ...rest, _meta: undefined };
      toolLists.set(catalog, (list = Buffer.from(`${JSON.stringify(stamp(result))}}`)));
    }
    const start = Buffer.from(`{"jsonrpc":"2.0","id":${JSON.stringify(id)},"result":`);
    sendJsonText(response, 200, Buffer.concat([start, list]));
    return Promise.resolve();
  }

  if (method !== 'tools/call' || typeof name !== 'string' || headers['mcp-name'] !== name)
    return undefined;
  if (catalog.tools.get(name)?.mirrorsHeaders !== false) return undefined;
  if (!isRecord(args) || Object.hasOwn(args, '__proto__')) return undefined;

  const {
    [CLIENT_CAPABILITIES_META_KEY]: capabilities,
    [CLIENT_INFO_META_KEY]: _client,
    [PROTOCOL_VERSION_META_KEY]: _version,
    ...meta
  } = _meta;
  const peer = { caller, revision: MODERN, capabilities: capabilities as ClientCapabilities };
  const started = invoke(
    kernel,
    { kind: 'tool', target: name, args },
    {
      caller,
      meta,
      can: (kind) => offers(peer, kind),
      onCancel: (cancel) => (response.destroyed ? cancel() : response.on('close', cancel)),
    },
  );
  // The SDK finishes what turns out not to be plain, without running the tool again.
  const handOver = () => stateless.post(posted, started);
  const isPlain = ({ structuredContent }: Result) =>
    structuredContent === undefined || isRecord(structuredContent);
  return started.then((outcome) => {
    if (outcome instanceof Unanswered || !isPlain(outcome)) return handOver();
    return sendJson(response, 200, { jsonrpc: '2.0', id, result: stamp(outcome) });
  }, handOver);
}
