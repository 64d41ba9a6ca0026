/** A JSON-RPC request. */
export const request = (id, method, params) => ({ jsonrpc: '2.0', id, method, params });

/** A `tools/call` request. */
export const toolCall = (id, name, args = {}, more = {}) =>
  request(id, 'tools/call', { name, arguments: args, ...more });

/** An `initialize` request, with the id 0. */
export const initialize = (protocolVersion = '2025-11-25', capabilities = {}) =>
  request(0, 'initialize', {
    protocolVersion,
    capabilities,
    clientInfo: { name: 'test', version: '1' },
  });

/** The same request in the form of 2026-07-28. */
export function stateless(message, capabilities = {}) {
  const _meta = {
    'io.modelcontextprotocol/protocolVersion': '2026-07-28',
    'io.modelcontextprotocol/clientCapabilities': capabilities,
    ...message.params?._meta,
  };
  return { ...message, params: { ...message.params, _meta } };
}

/** The headers that a request of 2026-07-28 needs. */
export function statelessHeaders({ method, params }) {
  const name = params?.name ?? params?.uri ?? params?.taskId;
  return {
    'mcp-protocol-version': '2026-07-28',
    'mcp-method': method,
    ...(name && { 'mcp-name': name }),
  };
}

/** Messages, or raw strings, as lines for stdin. */
export const asLines = (...messages) =>
  messages.map((one) => `${typeof one === 'string' ? one : JSON.stringify(one)}\n`).join('');

/** The messages in stdout, a JSON body or an event stream. */
export const messagesIn = (text) =>
  text
    .split('\n')
    .filter((line) => line && !/^(?:(?:event|id|retry)?:|data: $)/.test(line))
    .map((line) => JSON.parse(line.replace(/^data: /, '')));

/** POSTs a message, or a raw string. */
export const post = (url, body, headers = {}, signal?) =>
  fetch(url, {
    method: 'POST',
    headers: {
      'content-type': 'application/json',
      accept: 'application/json, text/event-stream',
      ...headers,
    },
    body: typeof body === 'string' ? body : JSON.stringify(body),
    signal,
  });

/** POSTs a request in the form of 2026-07-28. */
export const postStateless = (url, message, headers = {}, signal?) =>
  post(url, stateless(message), { ...statelessHeaders(message), ...headers }, signal);

/** Opens a session, and returns the header that names it. */
export async function openSession(url, headers = {}, capabilities = {}) {
  const response = await post(url, initialize(undefined, capabilities), headers);
  await response.text();
  return { ...headers, 'mcp-session-id': response.headers.get('mcp-session-id') };
}
