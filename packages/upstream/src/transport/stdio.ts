import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import { existsSync } from 'node:fs';
import { delimiter, dirname } from 'node:path';
import { parseEnv } from 'node:util';
import { type Deck, messageOf } from '@plugdeck/core';
import {
  LineSplitter,
  type Outline,
  SECRET_NAME,
  readTextFile,
  isRecord,
  parseRelayed,
} from '@plugdeck/core/host';
import { OWN_GROUP, guard, killTree } from '@plugdeck/core/process';
import { spawn } from 'cross-spawn';
import { type ServerSettings, asTexts } from '../settings.ts';
import {
  type Outgoing,
  type Transport,
  UpstreamError,
  type TransportEvents,
  tooLarge,
} from './transport.ts';

const INHERITED =
  process.platform === 'win32'
    ? /^(?:(?:LOCAL)?APPDATA|COMSPEC|HOME(?:DRIVE|PATH)|PATH(?:EXT)?|PROCESSOR_ARCHITECTURE|PROGRAM(?:DATA|FILES.*|W6432)|SYSTEM(?:DRIVE|ROOT)|TE?MP|USER(?:NAME|PROFILE)|WINDIR)$/i
    : /^(?:HOME|LANG|LC_ALL|LOGNAME|PATH|SHELL|TERM|TMPDIR|TZ|USER)$/;

// After its stdin closes a server gets this long, and as long again after SIGTERM.
const GRACE_MS = 1000;

/** What a child needs from the gateway. */
export interface TransportContext extends Pick<Deck, 'env' | 'resolvePath' | 'secret'> {
  maxBytes: number;
  /** Takes its stderr, and whatever on its stdout is not JSON-RPC. */
  note(text: string): void;
}

function start(server: ServerSettings, context: TransportContext) {
  const { command = '', args = [], envFile } = server;
  const cwd = context.resolvePath(server.cwd || '.');
  if (!existsSync(cwd)) throw new Error('its "cwd" does not exist');
  const filed = envFile ? parseEnv(readTextFile(context.resolvePath(envFile))) : {};
  for (const [key, value] of Object.entries(filed))
    if (SECRET_NAME.test(key)) context.secret(value);
  const inherited = Object.entries(context.env).filter(([key]) => INHERITED.test(key));
  const [pathKey, path = '/usr/bin:/bin'] = inherited.find(([key]) => /^path$/i.test(key)) ?? [
    'PATH',
  ];
  const env = {
    ...Object.fromEntries(inherited),
    // Desktop clients start the gateway with a bare PATH, on which there is no node or npx.
    [pathKey]: `${path}${delimiter}${dirname(process.execPath)}`,
    ...filed,
    ...asTexts(server.env),
  };
  const program = /^(?:~|\.\.?)[/\\]/.test(command) ? context.resolvePath(command) : command;
  // Unlike Node's own, this `spawn` starts Windows' .cmd files, such as npx, with safe quoting.
  const child = spawn(program, args.map(String), {
    cwd,
    env,
    detached: OWN_GROUP,
    windowsHide: true,
  });
  return guard(child as ChildProcessWithoutNullStreams);
}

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
  private readonly context: TransportContext;
  private readonly events: TransportEvents;

  /** `onEnd` runs when the process is gone, and with it every request under way. */
  constructor(
    server: ServerSettings,
    context: TransportContext,
    events: TransportEvents,
    onEnd: (error: Error) => void,
  ) {
    this.context = context;
    this.events = events;
    try {
      this.#child = start(server, context);
    } catch (error) {
      throw notStarted(error);
    }
    const child = this.#child;
    const lines = new LineSplitter(
      context.maxBytes,
      (line) => this.#read(line.toString()),
      (outline) => this.#skip(outline),
    );
    child.stdout.on('data', (chunk: Buffer) => lines.push(chunk));
    child.stdout.on('end', () => (lines.end(), void this.close()));
    child.stderr.setEncoding('utf8').on('data', (text: string) => context.note(text));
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
    if (stdin.writableLength + this.#unsent.length > this.context.maxBytes) {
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
    // Noise without a line end runs into the next message.
    const from = line.startsWith('{')
      ? 0
      : line.search(/\{\s*"(?:jsonrpc|id|result|method|error)"/);
    let message: unknown;
    try {
      if (from >= 0) message = parseRelayed(line.slice(from));
    } catch {
      // It is noted below.
    }
    if (isRecord(message) && message.jsonrpc === '2.0') this.events.message(message);
    else if (line.trim()) this.context.note(`[stdout] ${line.slice(0, 500)}\n`);
  }

  #skip({ id, isAnswer }: Outline) {
    if (isAnswer && typeof id === 'number') this.events.failed(id, tooLarge(this.context.maxBytes));
    else this.context.note('[stdout] A line over limits.resultBytes was skipped.\n');
  }
}
