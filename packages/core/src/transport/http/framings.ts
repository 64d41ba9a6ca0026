// The three ways in which HTTP carries messages. Each finds the client's connection, and says where
// the answers go.
import type { IncomingMessage, ServerResponse } from 'node:http';
import {
  type JSONRPCMessage,
  ProtocolErrorCode,
  SUPPORTED_PROTOCOL_VERSIONS,
  isInitializeRequest,
} from '@modelcontextprotocol/server';
import { SHUT_DOWN } from '../../kernel/kernel.ts';
import type { Caller } from '../../plugin/call.ts';
import type { Binding } from '../../protocol/binding.ts';
import { MODERN, isStateless } from '../../protocol/revisions.ts';
import { isListen } from '../../protocol/subscriptions.ts';
import { Connection } from '../connection.ts';
import { BadMessage, type Body, isRequest, withId } from '../message.ts';
import { header } from './body.ts';
import { checkMirroredHeaders } from './mirrored-headers.ts';
import { Replies } from './replies.ts';
import { HttpError } from './respond.ts';
import { lastEventId } from './session/event-id.ts';
import { resumeCall } from './session/resume.ts';
import { Sessions, nextToEnd } from './session/sessions.ts';

/** An authenticated request to an MCP path. */
export interface Incoming {
  request: IncomingMessage;
  response: ServerResponse;
  caller: Caller;
}

const requestsIn = (body: Body) => (Array.isArray(body) ? body : [body]).filter(isRequest);

/** Streamable HTTP with and without sessions, and HTTP+SSE. */
export class Framings {
  readonly sessions: Sessions;
  readonly sseSessions: Sessions;
  readonly #listeners = new Set<Connection>();
  readonly #binding: Binding;
  readonly #replies: Replies;

  constructor(binding: Binding) {
    this.#binding = binding;
    this.#replies = new Replies(binding.kernel.limits);
    this.sessions = new Sessions(binding, this.#replies, { lasting: true });
    this.sseSessions = new Sessions(binding, this.#replies, { lasting: false });
  }

  /** `POST /mcp`. */
  post(incoming: Incoming, body: Body): void {
    const { request } = incoming;
    const stateless =
      (header(request, 'mcp-protocol-version') ?? '') >= MODERN ||
      (!('mcp-session-id' in request.headers) && requestsIn(body).some(isStateless));
    if (!stateless) return this.#postInSession(incoming, body);
    if (!Array.isArray(body)) return this.#postStateless(incoming, body);
    const message = `Invalid request: ${MODERN} has no batches.`;
    throw new BadMessage(ProtocolErrorCode.InvalidRequest, message);
  }

  /** `GET /mcp`: a session's stream for what belongs to no request, or the rest of a call's. */
  async get(incoming: Incoming): Promise<void> {
    const last = lastEventId(incoming.request);
    if (last?.awaited === undefined)
      return this.#sessionOf(incoming).listen(incoming.response, last);
    const session = this.#sessionOf(incoming, { started: true });
    const { store } = this.sessions;
    await resumeCall({ session, store, replies: this.#replies }, incoming.response, last);
  }

  /** `DELETE /mcp`. */
  async delete(incoming: Incoming): Promise<void> {
    await this.sessions.end(this.#sessionOf(incoming));
    incoming.response.writeHead(200).end();
  }

  /** `GET /sse`: in 2024-11-05 one stream is the session, and carries all that the server says. */
  openSse({ response, caller }: Incoming): void {
    const session = this.sseSessions.open(caller);
    session.listen(response);
    // `owner` tells a replica which process holds the session.
    const query = `owner=${this.#binding.kernel.handles.owner}&sessionId=${session.id}`;
    response.write(`event: endpoint\ndata: /message?${query}\n\n`);
    response.once('close', () => void this.sseSessions.end(session));
  }

  /** `POST /message`. */
  postSse({ request, response, caller }: Incoming, body: Body): void {
    const id = new URLSearchParams(request.url?.split('?')[1]).get('sessionId');
    this.sseSessions.find(id ?? '', caller).receive(body, caller);
    response.writeHead(202).end('Accepted');
  }

  /** Stops serving every session and listen stream. */
  async close(): Promise<void> {
    for (const listener of this.#listeners) listener.close(SHUT_DOWN);
    await Promise.all([this.sessions.close(SHUT_DOWN), this.sseSessions.close(SHUT_DOWN)]);
  }

  #postStateless({ request, response, caller }: Incoming, message: JSONRPCMessage) {
    if (!isRequest(message)) return void response.writeHead(202).end();
    const { catalog, limits } = this.#binding.kernel;
    const name = message.method === 'tools/call' ? message.params?.name : undefined;
    const tool = typeof name === 'string' ? catalog.visibleTo(caller).tools.get(name) : undefined;
    checkMirroredHeaders(message, request.headers, tool?.headerParameters);

    const connection = new Connection(this.#binding, { caller, stateless: true });
    if (isListen(message)) {
      if (this.#listeners.size >= limits.sessions) {
        const ended = nextToEnd(this.#listeners, caller);
        this.#listeners.delete(ended);
        ended.close('Too many streams are open.');
      }
      this.#listeners.add(connection);
    }
    // In this revision a client cancels by leaving.
    response.on('close', () => {
      this.#listeners.delete(connection);
      connection.close();
    });
    connection.receive(message, this.#replies.to(response, caller));
  }

  #postInSession(incoming: Incoming, body: Body) {
    const { request, response, caller } = incoming;
    const accept = request.headers.accept ?? '*/*';
    const json = /application\/(?:json|\*)|\*\/\*/i.test(accept);
    const events = /text\/(?:event-stream|\*)|\*\/\*/i.test(accept);
    if (!json && !events) {
      throw new HttpError(406, 'Accept must name application/json and text/event-stream.');
    }
    const requests = requestsIn(body);
    const opening = requests.find(({ method }) => method === 'initialize');
    if (opening && (Array.isArray(body) || !isInitializeRequest(withId(opening, 0)))) {
      const needs = 'protocolVersion, capabilities and clientInfo';
      throw new HttpError(400, `initialize comes alone, with ${needs}.`);
    }
    const session = opening
      ? this.sessions.open(caller)
      : this.#sessionOf(incoming, { started: requests.length === 0 });
    if (opening) response.setHeader('mcp-session-id', session.id);
    session.post(body, caller, response, { json, events });
    if (requests.length === 0) response.writeHead(202).end();
  }

  #sessionOf({ request, caller }: Incoming, options?: { started: boolean }) {
    const id = header(request, 'mcp-session-id');
    if (!id && request.method === 'POST') {
      throw new HttpError(400, 'Mcp-Session-Id is missing. Send initialize first, to get one.');
    }
    if (!id) {
      const message = 'Without Mcp-Session-Id, this endpoint takes only POST.';
      throw new HttpError(405, message, { allow: 'POST' });
    }
    const session = this.sessions.find(id, caller, options);
    const version = header(request, 'mcp-protocol-version');
    if (version === undefined || SUPPORTED_PROTOCOL_VERSIONS.includes(version)) return session;
    const known = SUPPORTED_PROTOCOL_VERSIONS.join(', ');
    throw new HttpError(400, `Unsupported MCP-Protocol-Version. A session can use ${known}.`);
  }
}
