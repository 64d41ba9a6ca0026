import { randomUUID } from 'node:crypto';

const TOOLS = ['whoami', 'write'].map((name) => ({ name, inputSchema: { type: 'object' } }));

/**
 * A handler for `localServer`: a 2025 server that tells each account apart. `accountOf` names a
 * request's account, or answers the request itself. A session stays with the account that opened it.
 */
export function accountServer(accountOf) {
  const sessions = new Map();
  const crossed = [];
  async function handle(request, response) {
    const message = request.body ? JSON.parse(request.body) : {};
    const account = await accountOf(request, response, message);
    if (response.writableEnded) return undefined;
    const { id, method, params } = message;
    const session = request.headers['mcp-session-id'];
    const answer = (body, headers = {}) =>
      response
        .writeHead(200, { 'content-type': 'application/json', ...headers })
        .end(JSON.stringify({ jsonrpc: '2.0', id, ...body }));
    if (method === 'initialize') {
      const fresh = randomUUID();
      sessions.set(fresh, account);
      const result = {
        protocolVersion: '2025-11-25',
        serverInfo: { name: 'accounts', version: '1' },
        capabilities: { tools: {} },
      };
      return answer({ result }, { 'mcp-session-id': fresh });
    }
    if (!sessions.has(session)) return response.writeHead(session ? 404 : 400).end();
    if (sessions.get(session) !== account) crossed.push(account);
    if (request.method === 'DELETE') sessions.delete(session);
    if (id === undefined) return response.writeHead(request.method === 'GET' ? 405 : 202).end();
    if (method === 'tools/list') {
      const own = { name: `of_${account.replace(/\W/g, '_')}`, inputSchema: { type: 'object' } };
      return answer({ result: { tools: [...TOOLS, own] } });
    }
    const text = [account, params.arguments?.echo ?? []].flat().join(' ');
    return answer({ result: { content: [{ type: 'text', text }] } });
  }
  return { handle, sessions, crossed };
}
