import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import { messageOf } from '@plugdeck/core';
import { LineSplitter, type Outline, outlineOf } from '@plugdeck/core/host';
import { killTree } from '@plugdeck/core/process';
import type { ServerSettings } from '../settings.ts';
import { startChild } from './child.ts';
import { LARGE_CHUNK, messageInLine, tooLarge } from './messages.ts';
import {
  type Outgoing,
  type Transport,
  type TransportContext,
  type TransportEvents,
  UpstreamError,
} from './transport.ts';

// After its stdin closes a server gets this long, and as long again after SIGTERM.
const GRACE_MS = 1000;

function notStarted(error: unknown) {
  const missing = messageOf(error).endsWith('ENOENT');
  return new UpstreamError(
    `did not start: ${missing ? 'its command was not found' : messageOf(error)}`,
    {
      unsent: true,
      fix: missing ? 'Install it, or give its full path. Arguments go in "args".' : undefined,
    },
  );
}

/** A child process that speaks JSON lines. */
export class StdioTransport implements Transport {
  readonly #child: ChildProcessWithoutNullStreams;
  readonly #ended: Promise<void>;
  #unsent = '';
  readonly #maxBytes: number;
  readonly #output;
  private readonly events: TransportEvents;

  /** `onEnd` runs when the process is gone, and with it every request under way. */
  constructor(
    server: ServerSettings,
    context: TransportContext,
    events: TransportEvents,
    onEnd: (error: Error) => void,
  ) {
    this.#maxBytes = context.maxBytes;
    this.#output = context.newOutput();
    this.events = events;
    try {
      this.#child = startChild(server, context);
    } catch (error) {
      throw notStarted(error);
    }
    const child = this.#child;
    const lines = new LineSplitter(
      context.maxBytes,
      (line) => this.#read(line.toString()),
      (outline) => this.#skip(outline, tooLarge(context.maxBytes)),
    );
    child.stdout.on('data', (chunk: Buffer) => {
      lines.push(chunk);
      // Node would go on to read megabytes in this turn of the event loop.
      if (chunk.length >= LARGE_CHUNK)
        setImmediate((stdout) => stdout.resume(), child.stdout.pause());
    });
    child.stdout.on('end', () => (lines.end(), void this.close()));
    child.stderr.setEncoding('utf8').on('data', (text: string) => this.#output.add(text));
    child.stdin.on('error', () => void this.close());
    this.#ended = new Promise<Error>((resolve) => {
      const exited = (status: number | null, signal: string | null) =>
        resolve(
          new UpstreamError(signal ? `was ended by ${signal}` : `exited with status ${status}`),
        );
      child.on('error', (error) => resolve(notStarted(error))).on('close', exited);
      // A daemon that it left behind can hold the pipes open for ever.
      child.on('exit', (status, signal) => setTimeout(exited, GRACE_MS, status, signal).unref());
    }).then((error) => {
      child.stdout.destroy();
      child.stderr.destroy();
      onEnd(error);
    });
  }

  send(message: Outgoing): void {
    const { stdin } = this.#child;
    if (stdin.writableLength + this.#unsent.length > this.#maxBytes) {
      if (!message.method || typeof message.id !== 'number') return;
      return this.events.failed(
        message.id,
        new UpstreamError('does not read its input', { unsent: true }),
      );
    }
    // One write for all the messages of a turn: the system call costs more than the JSON.
    if (this.#unsent === '') setImmediate(() => this.#flush());
    this.#unsent += `${JSON.stringify(message)}\n`;
  }

  async close(): Promise<void> {
    const child = this.#child;
    this.#flush();
    child.stdin.end();
    const term = setTimeout(() => killTree(child, 'SIGTERM'), GRACE_MS);
    const kill = setTimeout(() => killTree(child), 2 * GRACE_MS);
    await this.#ended;
    clearTimeout(term);
    clearTimeout(kill);
  }

  #flush() {
    if (this.#unsent && this.#child.stdin.writable) this.#child.stdin.write(this.#unsent);
    this.#unsent = '';
  }

  #read(line: string) {
    let found;
    try {
      found = messageInLine(line, this.#maxBytes);
    } catch (error) {
      if (!(error instanceof UpstreamError)) throw error;
      return this.#skip(outlineOf(line), error);
    }
    if (found.noise.trim()) this.#output.add(`[stdout] ${found.noise}\n`);
    if (found.message) this.events.message(found.message);
  }

  #skip({ id, isAnswer }: Outline, error: UpstreamError) {
    if (isAnswer && typeof id === 'number') this.events.failed(id, error);
    else this.#output.add(`[stdout] A line was skipped: it ${error.message}.\n`);
  }
}
