import type { IncomingMessage, ServerResponse } from 'node:http';
import { SUPPORTED_PROTOCOL_VERSIONS, isInitializeRequest } from '@modelcontextprotocol/server';
import type { Caller } from '../../plugin/call.ts';
import type { Binding } from '../../protocol/binding.ts';
import { messagesIn } from '../message.ts';
import { isRequest } from '../replies.ts';
import { header } from './body.ts';
import { HttpError } from './respond.ts';
import { SessionTransport } from './session-transport.ts';

interface Session {
  caller: Caller;
  transport: SessionTransport;
}

// Most clients never end their session. When room runs out, those idle for this long give way.
const ABANDONED_MS = 60_000;

/**
 * What must end to make room for a newcomer's session: the longest idle of the caller who holds the
 * most. One in use gives way only to a caller who will still hold no more than its own does.
 */
export function nextToEnd<Open extends { caller: Caller }>(
  open: Open[],
  newcomer: Caller,
  idleMs: (one: Open) => number = () => 0,
): Open {
  const held = new Map<string, number>();
  for (const { caller } of open) held.set(caller.id, (held.get(caller.id) ?? 0) + 1);
  const own = held.get(newcomer.id) ?? 0;
  const [first] = open
    .map((one) => ({ one, lead: (held.get(one.caller.id) ?? 0) - own, idle: idleMs(one) }))
    .filter(({ lead, idle }) => lead >= (idle >= ABANDONED_MS ? 0 : 2))
    .sort((a, b) => b.lead - a.lead || b.idle - a.idle);
  if (first) return first.one;
  const message = `${open.length} sessions are open already (limits.sessions). Try again later.`;
  throw new HttpError(503, message, { 'retry-after': '10' });
}

/** The error for a session that has ended, or that is another caller's. */
export const noSession = () => new HttpError(404, 'Session not found. Initialize again.');

/** Whether two requests come from one caller with the same rights. */
export const sameCaller = (a: Caller, b: Caller) => a.id === b.id && a.sees === b.sees;

const idleMsOf = ({ transport }: Session) =>
  transport.idle ? performance.now() - transport.lastActive : 0;

/** Streamable HTTP for the revisions before 2026-07-28: a session for each `initialize`. */
export class Sessions {
  readonly #sessions = new Map<string, Session>();
  readonly #sweeper: NodeJS.Timeout;
  private readonly binding: Binding;

  constructor(binding: Binding) {
    this.binding = binding;
    const idleMs = binding.kernel.limits.sessionIdleSeconds * 1000;
    const sweep = () => this.end((session) => idleMsOf(session) > idleMs);
    this.#sweeper = setInterval(sweep, Math.min(idleMs / 2, 30_000)).unref();
  }

  get size(): number {
    return this.#sessions.size;
  }

  async post(request: IncomingMessage, response: ServerResponse, caller: Caller, body: unknown) {
    const accept = request.headers.accept ?? '*/*';
    const json = /application\/(?:json|\*)|\*\/\*/i.test(accept);
    const events = /text\/(?:event-stream|\*)|\*\/\*/i.test(accept);
    if (!json && !events) {
      throw new HttpError(406, 'Accept must name application/json and text/event-stream.');
    }
    const messages = messagesIn(body);
    const opens = messages.filter(isRequest).some(({ method }) => method === 'initialize');
    if (opens && !isInitializeRequest(body)) {
      throw new HttpError(
        400,
        'initialize comes alone, with protocolVersion, capabilities and clientInfo.',
      );
    }
    const transport = opens ? await this.#open(caller) : this.#find(request, caller);
    if (opens) response.setHeader('mcp-session-id', transport.sessionId);
    transport.receive(messages, { response, batch: Array.isArray(body), json, events });
  }

  get(request: IncomingMessage, response: ServerResponse, caller: Caller): void {
    this.#find(request, caller).listen(response);
  }

  async delete(request: IncomingMessage, response: ServerResponse, caller: Caller) {
    await this.#find(request, caller).close();
    response.writeHead(200).end();
  }

  /** Ends the sessions that `which` picks. */
  end(which: (session: Session) => boolean): void {
    for (const session of this.#sessions.values())
      if (which(session)) void session.transport.close();
  }

  close(): void {
    clearInterval(this.#sweeper);
    this.end(() => true);
  }

  async #open(caller: Caller) {
    const { kernel } = this.binding;
    if (this.size >= kernel.limits.sessions)
      void nextToEnd([...this.#sessions.values()], caller, idleMsOf).transport.close();
    const transport = new SessionTransport(kernel, kernel.handles.mint());
    transport.onclose = () => this.#sessions.delete(transport.sessionId);
    this.#sessions.set(transport.sessionId, { caller, transport });
    await this.binding.connection(caller).connect(transport);
    return transport;
  }

  #find(request: IncomingMessage, caller: Caller) {
    const id = header(request, 'mcp-session-id');
    if (!id && request.method === 'POST') {
      throw new HttpError(400, 'Mcp-Session-Id is missing. Send initialize first, to get one.');
    }
    if (!id) {
      throw new HttpError(405, 'Without Mcp-Session-Id, this endpoint takes only POST.', {
        allow: 'POST',
      });
    }
    const session = this.#sessions.get(id);
    if (!session || !sameCaller(session.caller, caller)) throw noSession();
    const version = header(request, 'mcp-protocol-version');
    if (version !== undefined && !SUPPORTED_PROTOCOL_VERSIONS.includes(version)) {
      const known = SUPPORTED_PROTOCOL_VERSIONS.join(', ');
      throw new HttpError(400, `Unsupported MCP-Protocol-Version. A session can use ${known}.`);
    }
    return session.transport;
  }
}
