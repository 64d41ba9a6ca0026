import {
  INTERNAL_ERROR,
  type JSONRPCRequest,
  StreamableHTTPClientTransport,
  isJSONRPCRequest,
} from '@modelcontextprotocol/client';
import type { RequestMeta } from './api.ts';

/** The `data.reason` of the error that stands in for an answer that never came. */
export const NO_ANSWER = 'no_answer';

type Send = StreamableHTTPClientTransport['send'];

// Over plain HTTP a browser has no `randomUUID`.
const uniqueId = () => crypto.getRandomValues(new Uint32Array(4)).join('-');

/** Lets the gateway tell a tool call that the browser repeats from a new one. */
function withUniqueId(request: JSONRPCRequest): JSONRPCRequest {
  if (request.method !== 'tools/call') return request;
  const meta: RequestMeta = { 'plugdeck/consoleRequest': uniqueId() };
  return {
    ...request,
    params: { ...request.params, _meta: { ...request.params?._meta, ...meta } },
  };
}

/** Fails a request whose stream ends without an answer. The SDK would wait for its timeout. */
export class Transport extends StreamableHTTPClientTransport {
  override send(...[message, options]: Parameters<Send>): ReturnType<Send> {
    if (!isJSONRPCRequest(message)) return super.send(message, options);
    const data = { reason: NO_ANSWER };
    const error = { code: INTERNAL_ERROR, message: 'The connection to the gateway broke.', data };
    // The client ignores this for a request that it already has the answer to.
    const onRequestStreamEnd = () => this.onmessage?.({ jsonrpc: '2.0', id: message.id, error });
    return super.send(withUniqueId(message), { onRequestStreamEnd, ...options });
  }
}
