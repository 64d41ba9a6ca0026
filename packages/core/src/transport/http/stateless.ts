import type { IncomingMessage, ServerResponse } from 'node:http';
import {
  InMemoryServerEventBus,
  type JSONRPCRequest,
  type McpHttpHandler,
  createMcpHandler,
  isJSONRPCRequest,
} from '@modelcontextprotocol/server';
import type { Caller } from '../../plugin/call.ts';
import type { Binding, Foreknown } from '../../protocol/binding.ts';
import type { Started } from '../../protocol/direct.ts';
import { admitListen } from '../../protocol/listen.ts';
import { anyMarked, unmarked } from '../big-integers.ts';
import { writeBounded } from './respond.ts';
import { nextToEnd } from './sessions.ts';

/** One POST to `/mcp`. */
export interface Posted {
  request: IncomingMessage;
  response: ServerResponse;
  caller: Caller;
  body: unknown;
}

/** Streamable HTTP for 2026-07-28, where each request stands alone. The SDK's handler answers it. */
export class Stateless {
  readonly #listeners = new Set<{ caller: Caller; handler: McpHttpHandler }>();
  private readonly binding: Binding;

  constructor(binding: Binding) {
    this.binding = binding;
  }

  /** `started` is the request's run through the pipeline, if the direct route began it. */
  async post(posted: Posted, started?: Started): Promise<void> {
    const { body, caller } = posted;
    const message = isJSONRPCRequest(body) ? body : undefined;
    if (message?.method === 'subscriptions/listen') return this.#listen(posted, message);
    const name = message?.method === 'tools/call' ? message.params?.name : undefined;
    const tool = typeof name === 'string' ? name : undefined;
    await this.#relay(this.#handler(caller, { tool, started: () => started }), posted);
  }

  /** Ends every listen stream with its closing result. */
  async close(): Promise<void> {
    await Promise.all([...this.#listeners].map(({ handler }) => handler.close()));
  }

  // A handler per request costs a few closures, and lets each listener have a bus of its own.
  #handler(caller: Caller, known?: Foreknown, bus?: InMemoryServerEventBus) {
    return createMcpHandler(() => this.binding.server(caller, known), {
      legacy: 'reject',
      bus,
      onerror: (error) => this.binding.kernel.log.debug('Protocol error', { error }),
    });
  }

  async #listen(posted: Posted, message: JSONRPCRequest) {
    const { audiences, limits, registry } = this.binding.kernel;
    await registry.filling;
    if (this.#listeners.size >= limits.sessions) {
      const ended = nextToEnd([...this.#listeners], posted.caller);
      this.#listeners.delete(ended);
      void ended.handler.close();
    }
    const bus = new InMemoryServerEventBus();
    const audience = audiences.join(posted.caller, (event) => bus.publish(event));
    const handler = this.#handler(posted.caller, undefined, bus);
    const listener = { caller: posted.caller, handler };
    this.#listeners.add(listener);
    try {
      await this.#relay(handler, { ...posted, body: admitListen(message, audience) });
    } finally {
      this.#listeners.delete(listener);
      audience.close();
    }
  }

  async #relay(handler: McpHttpHandler, { request, response, body }: Posted) {
    const { kernel } = this.binding;
    // In this revision a client cancels by closing the connection.
    const left = new AbortController();
    response.once('close', () => response.writableFinished || left.abort());
    if (response.destroyed) left.abort();
    const headers = Object.entries(request.headers).map(([key, value]): [string, string] => [
      key,
      String(value),
    ]);
    const web = new Request('http://localhost/mcp', {
      method: 'POST',
      headers,
      signal: left.signal,
    });
    const answer = await handler.fetch(web, { parsedBody: body });
    response.writeHead(answer.status, Object.fromEntries(answer.headers));
    for await (const chunk of answer.body ?? []) {
      if (kernel.debug) for (const message of messagesOf(chunk)) kernel.trace('sent', message);
      // The SDK writes whole messages, so no chunk ends inside a character or a mark.
      const exact = anyMarked() ? unmarked(Buffer.from(chunk).toString()) : chunk;
      writeBounded(response, exact, kernel.limits.resultBytes);
    }
    // Reading `web` here also keeps it alive: a collected Request stops following its signal.
    if (!web.signal.aborted) response.end();
  }
}

function messagesOf(chunk: Uint8Array): unknown[] {
  const lines =
    Buffer.from(chunk)
      .toString()
      .match(/^(?:data: )?\{.*\}$/gm) ?? [];
  return lines.map((line): unknown => JSON.parse(line.replace(/^data: /, '')));
}
