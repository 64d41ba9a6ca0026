import type { Readable } from 'node:stream';
import {
  type JSONRPCMessage,
  type JSONRPCRequest,
  ProtocolErrorCode,
} from '@modelcontextprotocol/server';
import { SHUT_DOWN } from '../kernel/kernel.ts';
import type { Limits } from '../kernel/limits.ts';
import type { Caller } from '../plugin/call.ts';
import type { Binding } from '../protocol/binding.ts';
import { Connection, type Reply } from './connection.ts';
import { LineSplitter } from './lines.ts';
import {
  BadMessage,
  type Body,
  assertMessages,
  cancelledBy,
  errorResponse,
  isRequest,
  keyOf,
  parseBody,
  tooLarge,
} from './message.ts';

/** Where protocol lines go. */
export interface LineOutput {
  write(text: string): boolean;
  on(event: 'drain' | 'error', listener: () => void): unknown;
}

/** The requests of one line. */
type Requests = JSONRPCRequest | JSONRPCRequest[];

// Requests beyond the first number wait their turn; beyond the second, stdin is not read.
const RUNNING = 128;
const WAITING = 128;
const WRITE_LENGTH = 64 * 1024;

const TOO_MANY = 'Too many requests are waiting. Answer the open question, then try again.';
const UNREAD =
  'The request ran, but its answer was dropped: too much output is unread (limits.unreadBytes).';

/** The same error for each message of a body or line. */
function failure(body: Body, message: string): Body {
  const fail = (one: JSONRPCMessage) =>
    errorResponse(
      { code: ProtocolErrorCode.InternalError, message },
      'id' in one ? one.id : undefined,
    );
  return Array.isArray(body) ? body.map(fail) : fail(body);
}

/**
 * JSON-RPC lines on stdin and stdout. Unlike the SDK's transport it answers every bad line, and
 * every request that came in before stdin closed.
 */
export class StdioTransport {
  readonly connection: Connection;
  readonly #limits: Limits;
  readonly #input: Readable;
  readonly #output: LineOutput;
  readonly #finished = Promise.withResolvers<void>();
  /** The lines whose requests have not started. */
  #waiting: Requests[] = [];
  /** The ids of the server's own open requests to the client. */
  readonly #asked = new Set<unknown>();
  #ended = false;
  #unwritten = '';
  /** How much was written since the client stopped reading, or nothing while it reads. */
  #unread?: number;

  constructor(binding: Binding, caller: Caller, input: Readable, output: LineOutput) {
    const limits = (this.#limits = binding.kernel.limits);
    this.#input = input;
    this.#output = output;
    this.connection = new Connection(binding, { caller, send: this.#reply.send });
    const lines = new LineSplitter(
      limits.messageBytes,
      (line) => this.#read(line),
      ({ id }) => this.#refuse(tooLarge(limits, id)),
    );
    const end = () => {
      lines.end();
      this.stopReading();
    };
    input.on('data', (chunk: Buffer) => lines.push(chunk));
    input.on('end', end).on('error', end);
    output.on('error', () => this.#finished.resolve());
    output.on('drain', () => {
      this.#unread = undefined;
      this.#advance();
    });
  }

  /** Settles when input has ended and all of it is answered, or when output is gone. */
  get finished(): Promise<void> {
    return this.#finished.promise;
  }

  /** Takes no more input. What came in is still answered. */
  stopReading(): void {
    this.#ended = true;
    this.#advance();
  }

  /** Answers whatever is still open with an error. */
  close(): void {
    for (const line of this.#waiting.splice(0)) this.#write(failure(line, SHUT_DOWN));
    this.connection.close(SHUT_DOWN);
    this.#flush();
    this.#input.destroy();
  }

  readonly #reply: Reply = {
    send: (message) => {
      if (isRequest(message)) this.#asked.add(message.id);
      else this.#asked.delete(cancelledBy(message));
      // No request starts while the client does not read, but notifications would keep coming.
      if (isRequest(message) || (this.#unread ?? 0) <= this.#limits.resultBytes)
        this.#write(message);
      this.#advance();
      return true;
    },
    end: (answer) => {
      const full = (this.#unread ?? 0) > this.#limits.unreadBytes;
      if (answer) this.#write(full ? failure(answer, UNREAD) : answer);
      this.#advance();
    },
  };

  #read(line: Buffer) {
    if (line.length < 80 && line.toString().trim() === '') return;
    try {
      const body = parseBody(line, this.#limits);
      assertMessages(body);
      // Answers and cancellations skip the queue, since running calls wait on them.
      if (Array.isArray(body)) {
        if (body.some(isRequest)) this.#queue(body.filter(isRequest));
        for (const message of body) if (!isRequest(message)) this.#pass(message);
      } else if (isRequest(body)) this.#queue(body);
      else this.#pass(body);
    } catch (error) {
      this.#refuse(error);
    }
    this.#advance();
  }

  #queue(line: Requests) {
    // A client takes a server that leaves its ping waiting for dead.
    if (this.#unread === undefined && 'method' in line && line.method === 'ping') this.#start(line);
    // The answer to a question may lie behind any number of requests, so stdin cannot pause for them.
    else if (this.#asked.size > 0 && this.#waiting.length >= WAITING)
      this.#write(failure(line, TOO_MANY));
    else this.#waiting.push(line);
  }

  #pass(message: JSONRPCMessage) {
    const cancelled = cancelledBy(message);
    const stays = ({ id }: JSONRPCRequest) => keyOf(id) !== cancelled;
    if (!('method' in message)) this.#asked.delete(message.id);
    else if (cancelled !== undefined) {
      this.#waiting = this.#waiting
        .map((line) => (Array.isArray(line) ? line.filter(stays) : line))
        .filter((line) => [line].flat().some(stays));
    }
    this.connection.receive(message, this.#reply);
  }

  #start(line: Requests) {
    try {
      this.connection.receive(line, this.#reply);
    } catch (error) {
      this.#refuse(error);
    }
  }

  #advance() {
    while (this.#unread === undefined && this.connection.running < RUNNING) {
      const line = this.#waiting.shift();
      if (!line) break;
      this.#start(line);
    }
    const full = this.#waiting.length >= WAITING && this.#asked.size === 0;
    if (this.#ended || full) this.#input.pause();
    else if (this.#input.isPaused()) this.#input.resume();
    if (!this.#ended) return;
    for (const id of this.#asked) {
      const error = {
        code: ProtocolErrorCode.InternalError,
        message: 'The client closed its input.',
      };
      this.#pass(errorResponse(error, id as number));
    }
    if (this.connection.running + this.#waiting.length === 0) this.#finished.resolve();
  }

  #refuse(error: unknown) {
    if (!(error instanceof BadMessage)) throw error;
    this.#write(errorResponse(error, error.id));
  }

  #write(body: Body) {
    // The answers of one turn share a system call.
    if (this.#unwritten === '') process.nextTick(() => this.#flush());
    this.#unwritten += `${JSON.stringify(body)}\n`;
    if (this.#unwritten.length > WRITE_LENGTH) this.#flush();
  }

  #flush() {
    const text = this.#unwritten;
    this.#unwritten = '';
    if (text !== '' && !this.#output.write(text)) this.#unread = (this.#unread ?? 0) + text.length;
  }
}
