import type { Readable } from 'node:stream';
import {
  type JSONRPCMessage,
  type JSONRPCRequest,
  ProtocolErrorCode,
  type RequestId,
  type Transport,
} from '@modelcontextprotocol/server';
import { type Kernel, SHUT_DOWN } from '../kernel/kernel.ts';
import { wireJson } from './big-integers.ts';
import { LineSplitter } from './lines.ts';
import { BadMessage, errorResponse, messagesIn, parseJson, tooLarge } from './message.ts';
import { Replies, cancelledBy, isRequest } from './replies.ts';

/** Where protocol lines go. */
export interface LineOutput {
  write(text: string): boolean;
  on(event: 'drain' | 'error', listener: () => void): unknown;
}

// Requests beyond the first number wait their turn; beyond the second, stdin is not read.
const RUNNING = 128;
const WAITING = 128;
const WRITE_LENGTH = 64 * 1024;

// The request id of an oversized line, where it is the first or last key, as SDKs write it.
const LEADING_ID =
  /^\s*\{(?:\s*"(?:jsonrpc|method)"\s*:\s*"[^"]*"\s*,)*\s*"id"\s*:\s*(\d+|"[\w.:-]*")\s*,/;
const TRAILING_ID = /,\s*"id"\s*:\s*(\d+|"[\w.:-]*")\s*(?:,\s*"jsonrpc"\s*:\s*"2.0"\s*)?\}\s*$/;

/**
 * JSON-RPC lines on stdin and stdout. Unlike the SDK's transport it answers every bad line, and
 * every request that came in before stdin closed.
 */
export class StdioTransport implements Transport {
  onmessage?: Transport['onmessage'];
  onclose?: Transport['onclose'];
  /** Settles when input has ended and all of it is answered, or when output is gone. */
  readonly finished: Promise<void>;
  #finish = () => {};
  #ended = false;
  #blocked = false;
  #unwritten = '';
  /** The length of the notifications written since the client stopped reading. */
  #unread = 0;
  readonly #waiting = new Map<RequestId, JSONRPCRequest>();
  /** Our own requests to the client. */
  readonly #asked = new Set<RequestId>();
  readonly #replies = new Replies<{ batch: boolean }>(({ batch }, answers) => {
    if (answers.length > 0) this.#write(batch ? answers : answers[0]);
  });
  private readonly kernel: Kernel;
  private readonly input: Readable;
  private readonly output: LineOutput;

  constructor(kernel: Kernel, input: Readable, output: LineOutput) {
    this.kernel = kernel;
    this.input = input;
    this.output = output;
    this.finished = new Promise((resolve) => (this.#finish = resolve));
  }

  async start(): Promise<void> {
    const { limits } = this.kernel;
    const lines = new LineSplitter(
      limits.messageBytes,
      (line) => this.#read(line),
      (head, tail) => {
        const id = (LEADING_ID.exec(head) ?? TRAILING_ID.exec(tail))?.[1];
        const parsed = id?.startsWith('"') ? id.slice(1, -1) : id && Number(id);
        this.#write(errorResponse(tooLarge(limits, parsed)));
      },
    );
    const end = () => {
      lines.end();
      this.stopReading();
    };
    this.input
      .on('data', (chunk: Buffer) => lines.push(chunk))
      .on('end', end)
      .on('error', end);
    this.output.on('error', this.#finish);
    this.output.on('drain', () => {
      this.#blocked = false;
      this.#unread = 0;
      this.#advance();
    });
  }

  /** Takes no more input. What came in is still answered. */
  stopReading(): void {
    this.#ended = true;
    for (const id of this.#asked) this.#abandonQuestion(id);
    this.#advance();
  }

  async send(message: JSONRPCMessage): Promise<void> {
    if (isRequest(message)) {
      this.#write(message);
      if (this.#ended) this.#abandonQuestion(message.id);
      else this.#asked.add(message.id);
    } else if ('method' in message) {
      this.#notify(message);
      this.#asked.delete(cancelledBy(message) ?? NaN);
    } else if (!this.#replies.settle(message.id, message)) this.#write(message);
    this.#advance();
  }

  async close(): Promise<void> {
    this.#waiting.clear();
    this.#replies.failAll(SHUT_DOWN);
    this.#flush();
    this.input.destroy();
    this.onclose?.();
  }

  #read(line: Buffer) {
    try {
      if (line.length < 80 && line.toString().trim() === '') return;
      const value = parseJson(line, this.kernel.limits);
      this.kernel.trace('received', value);
      const messages = messagesIn(value);
      // A listen request stays open for as long as the connection does.
      const calls = messages
        .filter(isRequest)
        .filter(({ method }) => method !== 'subscriptions/listen');
      this.#replies.expect(
        calls.map(({ id }) => id),
        { batch: Array.isArray(value) },
      );
      for (const call of calls) this.#queue(call);
      for (const message of messages)
        if (!calls.includes(message as JSONRPCRequest)) this.#pass(message);
    } catch (error) {
      if (!(error instanceof BadMessage)) throw error;
      this.#write(errorResponse(error));
    }
    this.#advance();
  }

  // The answer to a question may lie behind any number of requests, so stdin cannot pause for them.
  #queue(call: JSONRPCRequest) {
    const { id, method } = call;
    // A client takes a server that leaves its ping waiting for dead.
    if (method === 'ping' && !this.#blocked) return this.onmessage?.(call);
    if (this.#asked.size === 0 || this.#waiting.size < WAITING)
      return void this.#waiting.set(id, call);
    const message = 'Too many requests are waiting. Answer the open question, then try again.';
    const error = { code: ProtocolErrorCode.InternalError, message };
    this.#replies.settle(id, { jsonrpc: '2.0', id, error });
  }

  // Answers and cancellations skip the queue, since running calls wait on them.
  #pass(message: JSONRPCMessage) {
    if (!('method' in message) && message.id !== undefined) this.#asked.delete(message.id);
    const cancelled = cancelledBy(message);
    if (cancelled !== undefined) this.#waiting.delete(cancelled);
    this.#replies.settle(cancelled);
    this.onmessage?.(message);
  }

  #advance() {
    for (const [id, request] of this.#waiting) {
      if (this.#blocked || this.#replies.size - this.#waiting.size >= RUNNING) break;
      this.#waiting.delete(id);
      this.onmessage?.(request);
    }
    const full = this.#waiting.size >= WAITING && this.#asked.size === 0;
    if (this.#ended || full) this.input.pause();
    else if (this.input.isPaused()) this.input.resume();
    if (this.#ended && this.#replies.size === 0) this.#finish();
  }

  #abandonQuestion(id: RequestId) {
    this.#asked.delete(id);
    const error = {
      code: ProtocolErrorCode.InternalError,
      message: 'The client closed its input.',
    };
    this.onmessage?.({ jsonrpc: '2.0', id, error });
  }

  // Answers stop by themselves when the client does not read, since no request starts. These do not.
  #notify(message: JSONRPCMessage) {
    if (this.#blocked) this.#unread += JSON.stringify(message).length;
    if (this.#unread <= this.kernel.limits.resultBytes) this.#write(message);
  }

  #write(message: unknown) {
    this.kernel.trace('sent', message);
    // The answers of one turn share a system call.
    if (this.#unwritten === '') process.nextTick(() => this.#flush());
    this.#unwritten += `${wireJson(message)}\n`;
    if (this.#unwritten.length > WRITE_LENGTH) this.#flush();
  }

  #flush() {
    if (this.#unwritten !== '' && !this.output.write(this.#unwritten)) this.#blocked = true;
    this.#unwritten = '';
  }
}
