import type { Duplex } from 'node:stream';
import { ConnectionLost } from '../errors.ts';
import { type Collector, MAX_COLUMNS } from '../results/collector.ts';
import { type ServerError, parseError, parseFields } from './messages.ts';
import { MessageReader, type Receiver } from './reader.ts';
import { WireRows, bytesFor } from './rows.ts';

/** The server's answer to one batch of messages, up to its ReadyForQuery. */
export interface Reply {
  error?: ServerError;
  /** The last command's tag, such as `UPDATE 3`. */
  tag?: string;
}

interface PendingRequest {
  batches: number;
  replies: Reply[];
  into?: Collector;
  rows?: WireRows;
  resolve(replies: Reply[]): void;
  reject(error: Error): void;
}

/** Sends batches of protocol messages in one write over a logged-in connection. */
export class Wire implements Receiver {
  alive = true;
  cellBytes = 0;
  #pending?: PendingRequest;
  #reply: Reply = {};
  readonly socket: Duplex;

  constructor(socket: Duplex) {
    this.socket = socket;
    const reader = new MessageReader(this);
    socket.removeAllListeners('data').on('data', (chunk: Buffer) => {
      try {
        reader.push(chunk);
      } catch {
        this.close('the server sent a malformed message');
      }
    });
    socket.on('error', (error) => this.close(error.message));
    for (const event of ['end', 'close'])
      socket.on(event, () => this.close('closed by the server'));
  }

  /** Each batch ends in a Sync or is a simple query. Columns get their type's OID as `type`. */
  send(batches: readonly Buffer[], into?: Collector): Promise<Reply[]> {
    return new Promise((resolve, reject) => {
      if (!this.alive) throw new ConnectionLost('closed by the server');
      this.#pending = { batches: batches.length, replies: [], into, resolve, reject };
      this.cellBytes = bytesFor(into?.caps.cellChars ?? 0);
      this.socket.write(Buffer.concat(batches));
    });
  }

  close(cause: string): void {
    this.alive = false;
    this.socket.destroy();
    this.#pending?.reject(new ConnectionLost(this.#reply.error?.M ?? cause));
    this.#pending = undefined;
  }

  row(data: Buffer, start: number, end: number, skipped: number): void {
    const { into, rows } = this.#pending ?? {};
    if (!into || !rows) return;
    if (into.caps.spool) into.add(rows.decode(data.toString('latin1', start, end)));
    else if (into.admit(end - start, skipped)) rows.push(data, start, end);
  }

  message(type: string, body: Buffer): void {
    const pending = this.#pending;
    // An error between calls is the server's notice that it is closing the connection.
    if (!pending) return type === 'E' ? this.close('closed by the server') : undefined;
    if (type === 'E') this.#reply.error = parseError(body);
    else if (type === 'N') {
      const { M: message, D: detail } = parseError(body);
      pending.into?.warn([message, detail].filter(Boolean).join(': '));
    } else if (type === 'C') this.#reply.tag = body.toString('utf8', 0, body.length - 1);
    else if (type === 'T' && pending.into) {
      const fields = parseFields(body);
      const columns = fields.map(({ name, oid }) => ({ name, type: String(oid) }));
      pending.rows = new WireRows(
        fields.slice(0, MAX_COLUMNS).map(({ oid }) => oid),
        pending.into.caps.cellChars,
      );
      pending.into.begin(columns, pending.rows);
    } else if (type === 'Z') {
      pending.replies.push(this.#reply);
      this.#reply = {};
      if (pending.replies.length < pending.batches) return;
      this.#pending = undefined;
      pending.resolve(pending.replies);
    }
  }
}
