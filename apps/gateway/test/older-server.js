// The twin of twin-plugin.js on SDK 1.x, which speaks only the 2025 revisions.
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { McpServer, ResourceTemplate } from '@modelcontextprotocol/sdk/server/mcp.js';
import { SSEServerTransport } from '@modelcontextprotocol/sdk/server/sse.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import {
  SubscribeRequestSchema,
  UnsubscribeRequestSchema,
} from '@modelcontextprotocol/sdk/types.js';
import * as z from 'zod';

const text = (value) => ({ content: [{ type: 'text', text: String(value) }] });

function build(scheme) {
  const capabilities = { logging: {}, resources: { subscribe: true } };
  const mcp = new McpServer({ name: 'older', version: '1.0.0' }, { capabilities });
  const { server } = mcp;
  const tool = (name, run, inputSchema = {}) => mcp.registerTool(name, { inputSchema }, run);
  const watched = new Set();
  let waiting = 0;

  tool('add', ({ a, b }) => text(a + b), { a: z.number(), b: z.number() });
  tool('report', async (_, { _meta, sendNotification }) => {
    const progress = { progressToken: _meta.progressToken, progress: 1, total: 2, message: 'half' };
    await sendNotification({ method: 'notifications/progress', params: progress });
    await sendNotification({
      method: 'notifications/message',
      params: { level: 'warning', data: 'careful' },
    });
    return text('reported');
  });
  tool('wait', async (_, { signal }) => {
    waiting++;
    await once(signal, 'abort');
    return text(waiting--);
  });
  tool('waiting', () => text(waiting));
  tool(
    'interview',
    async ({ who }, { requestId: relatedRequestId }) => {
      const requestedSchema = { type: 'object', properties: { word: { type: 'string' } } };
      const { content } = await server.elicitInput(
        { message: who, requestedSchema },
        { relatedRequestId },
      );
      const messages = [{ role: 'user', content: { type: 'text', text: content.word } }];
      const reply = await server.createMessage({ messages, maxTokens: 5 }, { relatedRequestId });
      return text(`${who}: ${reply.content.text}`);
    },
    { who: z.string() },
  );
  tool('grow', () => text(Boolean(tool(`grown_${randomUUID().slice(0, 8)}`, () => text('new')))));
  tool('touch', async () => {
    for (const uri of watched) await server.sendResourceUpdated({ uri });
    return text(watched.size);
  });
  // Closes the call's stream, so that the client has to come back for the answer.
  tool('poll', (_, { closeSSEStream }) =>
    text(typeof closeSSEStream === 'function' && (closeSSEStream() ?? 'polled')),
  );
  const complete = { id: (typed) => [`${typed}1`, `${typed}2`] };
  mcp.registerResource(
    'note',
    new ResourceTemplate(`${scheme}://notes/{id}`, { list: undefined, complete }),
    {},
    (uri, { id }) => ({
      contents: [{ uri: uri.href, text: `note ${String(id)}` }],
    }),
  );
  mcp.registerPrompt('greet', { argsSchema: { name: z.string() } }, ({ name }) => ({
    messages: [{ role: 'user', content: text(`Hello, ${name}`).content[0] }],
  }));
  server.setRequestHandler(SubscribeRequestSchema, ({ params }) => (watched.add(params.uri), {}));
  server.setRequestHandler(
    UnsubscribeRequestSchema,
    ({ params }) => (watched.delete(params.uri), {}),
  );
  return mcp;
}

/** Keeps the events of one session, so that a stream can be resumed. */
function eventStore() {
  const events = [];
  return {
    storeEvent: async (stream, message) => String(events.push({ stream, message })),
    async replayEventsAfter(last, { send }) {
      const { stream } = events[last - 1];
      for (const [at, event] of events.entries()) {
        if (at >= last && event.stream === stream) await send(String(at + 1), event.message);
      }
      return stream;
    },
  };
}

/** A handler for `localServer`: Streamable HTTP at /mcp, and HTTP+SSE at /sse. */
export function olderOverHttp(scheme, sessions = new Map()) {
  return async ({ method, url, headers, body }, response) => {
    const message = body ? JSON.parse(body) : undefined;
    if (url.pathname === '/sse') {
      if (method !== 'GET') return response.writeHead(405).end();
      const transport = new SSEServerTransport('/message', response);
      sessions.set(transport.sessionId, transport);
      return build(scheme).connect(transport);
    }
    const id = headers['mcp-session-id'] ?? url.searchParams.get('sessionId');
    if (id && !sessions.has(id)) return response.writeHead(404).end();
    if (url.pathname === '/message')
      return sessions.get(id).handlePostMessage(response.req, response, message);
    const transport =
      sessions.get(id) ??
      new StreamableHTTPServerTransport({
        sessionIdGenerator: randomUUID,
        eventStore: eventStore(),
        retryInterval: 100,
        onsessioninitialized: (fresh) => void sessions.set(fresh, transport),
      });
    if (!id) await build(scheme).connect(transport);
    return transport.handleRequest(response.req, response, message);
  };
}

if (process.env.SCHEME) await build(process.env.SCHEME).connect(new StdioServerTransport());
