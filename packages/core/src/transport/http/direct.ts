import type { JSONRPCRequest } from '@modelcontextprotocol/server';
import type { Catalog } from '../../catalog/catalog.ts';
import type { Kernel } from '../../kernel/kernel.ts';
import { callDirectly, isPlain, stamped } from '../../protocol/direct.ts';
import { pageOf } from '../../protocol/lists.ts';
import { MODERN } from '../../protocol/revisions.ts';
import { wireJson } from '../big-integers.ts';
import { sendJson, sendJsonText } from './respond.ts';
import type { Posted, Stateless } from './stateless.ts';

const toolLists = new WeakMap<Catalog, Buffer>();

/** The direct route over HTTP. It returns `undefined` for a request that it leaves to the SDK. */
export function answerDirectly(
  kernel: Kernel,
  stateless: Stateless,
  posted: Posted,
  message: JSONRPCRequest,
): Promise<void> | undefined {
  const { request, response, caller } = posted;
  const { headers } = request;
  const { id, method, params } = message;
  const mirrored = headers['mcp-protocol-version'] === MODERN && headers['mcp-method'] === method;
  if (!mirrored || !isPlain(kernel, message)) return undefined;

  if (method === 'tools/list' && !kernel.registry.filling) {
    const catalog = kernel.catalog.visibleTo(caller);
    let list = toolLists.get(catalog);
    if (!list) {
      const { items, ...rest } = pageOf(kernel, MODERN, kernel.listing(caller).tools);
      const result = { tools: items, ...rest, _meta: undefined };
      toolLists.set(catalog, (list = Buffer.from(`${JSON.stringify(stamped(kernel, result))}}`)));
    }
    const start = Buffer.from(`{"jsonrpc":"2.0","id":${wireJson(id)},"result":`);
    sendJsonText(response, 200, Buffer.concat([start, list]));
    return Promise.resolve();
  }

  if (headers['mcp-name'] !== params?.name) return undefined;
  return callDirectly(kernel, message, {
    caller,
    onCancel: (cancel) => (response.destroyed ? cancel() : response.on('close', cancel)),
    answer: (result) => sendJson(response, 200, { jsonrpc: '2.0', id, result }),
    handOver: (started) => stateless.post(posted, started),
  });
}
