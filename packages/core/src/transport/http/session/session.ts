import type { ServerResponse } from 'node:http';
import type { JSONRPCMessage, JSONRPCRequest } from '@modelcontextprotocol/server';
import type { Caller } from '../../../plugin/call.ts';
import type { Binding } from '../../../protocol/binding.ts';
import { SINCE } from '../../../protocol/revisions.ts';
import { Connection, type Reply } from '../../connection.ts';
import { type Body, isRequest } from '../../message.ts';
import type { Accepted, Replies } from '../replies.ts';
import { type EventId, encodeAwaited } from './event-id.ts';
import { EventStream, type StreamOptions } from './event-stream.ts';
import { withPrefix, withoutPrefix } from './question-ids.ts';
import type { ReplayBuffer } from './replay-buffer.ts';
import { type SessionState, changesFor, requestsFor, stateAfter } from './state.ts';

// A slower answer comes on an event stream, which the client can resume. Plain JSON costs less.
const PLAIN_JSON_MS = 200;

/** What the sessions of one transport share. */
export interface SessionContext {
  binding: Binding;
  replies: Replies;
  /** Without one, no stream can be resumed. */
  buffer?: ReplayBuffer;
  /** Stores a session whose state has changed. The request that changed it is answered afterwards. */
  save(session: Session): Promise<void> | undefined;
}

const listOf = (body: Body | undefined) => (Array.isArray(body) ? body : body ? [body] : []);

/** One client of a revision before 2026-07-28, over many HTTP requests. */
export class Session {
  readonly id: string;
  readonly caller: Caller;
  /** Absent until `initialize` has been answered. */
  state?: SessionState;
  /** Whether another process has taken it over. What runs here still finishes. */
  moved = false;
  readonly #context: SessionContext;
  readonly #connection: Connection;
  /** Names this object, among those that serve the session in its life, in the ids that it makes. */
  readonly #prefix: string;
  /** For what belongs to no request. */
  #stream?: EventStream;
  #callStreams?: Map<string, EventStream>;
  #lastActive = performance.now();

  constructor(context: SessionContext, caller: Caller, id: string) {
    this.id = id;
    this.caller = caller;
    this.#context = context;
    this.#prefix = context.binding.kernel.handles.mint();
    this.#connection = new Connection(context.binding, {
      caller,
      sessionId: id,
      stateless: false,
      send: this.#send,
    });
  }

  /** For how long no request or stream has been open. */
  get idleMs(): number {
    const busy = this.#connection.running > 0 || this.#stream?.response;
    return busy ? 0 : performance.now() - this.#lastActive;
  }

  /** Whether every request is answered, and the stream has nothing left to send. */
  get settled(): boolean {
    return this.#connection.running === 0 && !this.#stream?.response?.writableLength;
  }

  /** The streams of its calls that are running, or can still be replayed. */
  get callStreams(): ReadonlyMap<string, EventStream> {
    return (this.#callStreams ??= new Map());
  }

  /** Whether the request with this `keyOf` runs here. */
  runs(key: unknown): boolean {
    return this.#connection.runs(key);
  }

  /** Goes on where another process left off, by making the client's requests again. */
  async restore(state: SessionState): Promise<void> {
    const { log } = this.#context.binding.kernel;
    const repeat = (request: Pick<JSONRPCRequest, 'method' | 'params'>, index: number) =>
      new Promise<void>((resolve) => {
        const end = (answer?: Body) => {
          const cause = answer && 'error' in answer && answer.error.message;
          if (cause) log.warn(`A restored session lost its ${request.method}`, { cause });
          resolve();
        };
        const message = { jsonrpc: '2.0', id: `${this.#prefix}.${index}`, ...request } as const;
        this.#connection.receive(message, { send: this.#send, end });
      });
    this.state = state;
    await repeat({ method: 'initialize', params: state.initialize }, -1);
    // A subscription waits for upstreams to start, which the client's request may not need.
    void Promise.all(requestsFor(state).map(repeat));
    for (const change of changesFor(state)) this.#ownStream().send(change);
  }

  /** Takes a POST whose own response carries the answers. */
  post(body: Body, caller: Caller, response: ServerResponse, accepted: Accepted): void {
    const plain = this.#context.replies.to(response, caller, accepted);
    if (!accepted.events) return this.receive(body, caller, plain);
    let stream: EventStream | undefined;
    const open = () => {
      if (!response.headersSent && !response.destroyed)
        stream = this.#openCallStream(body, response);
      return stream;
    };
    const timer = this.#primed ? setTimeout(open, PLAIN_JSON_MS).unref() : undefined;
    this.receive(body, caller, {
      send: (message) => {
        open()?.send(withPrefix(this.#prefix, message));
        return stream !== undefined;
      },
      end: (answer, refused) => {
        clearTimeout(timer);
        if (stream) stream.end(listOf(answer));
        else plain.end(answer, refused);
      },
    });
  }

  /** Takes a POST's messages. Without a reply of their own, they are answered on the stream. */
  receive(body: Body, caller: Caller, reply?: Reply): void {
    this.#lastActive = performance.now();
    const finish: Reply['end'] = reply?.end ?? ((answer) => listOf(answer).forEach(this.#send));
    const end: Reply['end'] = (answer, refused) => {
      this.#lastActive = performance.now();
      const saving = this.#update(body, answer) && this.#context.save(this);
      if (saving) void saving.then(() => finish(answer, refused));
      else finish(answer, refused);
    };
    const restored = (message: JSONRPCMessage) => withoutPrefix(this.#prefix, message);
    const messages = Array.isArray(body) ? body.map(restored) : restored(body);
    this.#connection.receive(messages, { send: reply?.send ?? this.#send, end }, caller);
  }

  /** Takes a GET for what belongs to no request. */
  listen(response: ServerResponse, last?: EventId): void {
    const stream = this.#ownStream();
    stream.attach(response, last?.stream === stream.id ? last.position : undefined);
    response.once('close', () => (this.#lastActive = performance.now()));
  }

  /** Ends that GET, so that the client sends another. */
  endStream(): void {
    this.#stream?.detach();
  }

  /** Stops its requests, each of which is answered with `reason`. */
  close(reason: string): void {
    this.#connection.close(reason);
    this.endStream();
    for (const stream of [this.#stream, ...this.callStreams.values()])
      if (stream) this.#context.buffer?.drop(stream);
  }

  get #primed() {
    return (this.state?.initialize.protocolVersion ?? '') >= SINCE.primingEvent;
  }

  /** Follows what the answered requests have set up, and says whether that is anything new. */
  #update(body: Body, answer: Body | undefined) {
    const before = this.state;
    if (!Array.isArray(body)) {
      if (isRequest(body)) this.state = stateAfter(before, body, listOf(answer)[0]);
      return this.state !== before;
    }
    const answers = new Map(listOf(answer).map((one) => ['id' in one && one.id, one]));
    for (const request of body.filter(isRequest))
      this.state = stateAfter(this.state, request, answers.get(request.id));
    return this.state !== before;
  }

  #newStream(options: Pick<StreamOptions, 'id' | 'awaited' | 'onGone'>) {
    const { replies, buffer } = this.#context;
    const primed = buffer !== undefined && this.#primed;
    return new EventStream({ ...options, caller: this.caller, replies, buffer, primed });
  }

  #ownStream() {
    return (this.#stream ??= this.#newStream({ id: this.#prefix }));
  }

  #openCallStream(body: Body, response: ServerResponse) {
    const id = this.#context.binding.kernel.handles.mint();
    const streams = (this.#callStreams ??= new Map());
    const requests = listOf(body).filter(isRequest);
    const awaited = encodeAwaited(requests.map((request) => request.id));
    const stream = this.#newStream({ id, awaited, onGone: () => streams.delete(id) });
    streams.set(id, stream);
    stream.attach(response);
    return stream;
  }

  // A notification can wait for the client's return. A question would hold up its call meanwhile.
  readonly #send = (message: JSONRPCMessage): boolean => {
    if (!this.#stream || (isRequest(message) && !this.#stream.response)) return false;
    this.#stream.send(withPrefix(this.#prefix, message));
    return true;
  };
}
