import type { Duplex } from 'node:stream';
import { ConnectionLost } from '../errors.js';
import type { Cell } from '../results/cells.js';
import type { Collector } from '../results/collector.js';
import { type ServerError, parseError, parseFields, toCell } from './messages.js';
import { MessageReader, type Receiver } from './reader.js';

/** The server's answer to one batch of messages, up to its ReadyForQuery. */
export interface Reply {
  error?: ServerError;
  /** The last command's tag, such as `UPDATE 3`. */
  tag?: string;
}

interface Exchange {
  batches: number;
  replies: Reply[];
  into?: Collector;
  resolve(replies: Reply[]): void;
  reject(error: Error): void;
}

/** Sends batches of protocol messages in one write over a logged-in connection. */
export class Wire implements Receiver {
  alive = true;
  cellBytes = 0;
  #exchange?: Exchange;
  #reply: Reply = {};
  #oids: number[] = [];
  #row: Cell[] = [];

  constructor(readonly socket: Duplex) {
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
      this.#exchange = { batches: batches.length, replies: [], into, resolve, reject };
      // Enough bytes for one character more than is kept, which shows that a value is cut.
      this.cellBytes = into ? (into.caps.cellChars + 2) * 3 : 0;
      this.socket.write(Buffer.concat(batches));
    });
  }

  close(cause: string): void {
    this.alive = false;
    this.socket.destroy();
    this.#exchange?.reject(new ConnectionLost(this.#reply.error?.M ?? cause));
    this.#exchange = undefined;
  }

  cell(data: Buffer, start: number, end: number, size: number): void {
    const into = this.#exchange?.into;
    if (!into || into.snapshot.capped) return;
    if (size < 0) return void this.#row.push(null);
    const text = data.toString('utf8', start, end);
    this.#row.push(toCell(text, this.#oids[this.#row.length], size, into.caps.cellChars));
  }

  endRow(): void {
    this.#exchange?.into?.add(this.#row);
    this.#row = [];
  }

  message(type: string, body: Buffer): void {
    const exchange = this.#exchange;
    // An error between calls is the server's goodbye.
    if (!exchange) return type === 'E' ? this.close('closed by the server') : undefined;
    if (type === 'E') this.#reply.error = parseError(body);
    else if (type === 'C') this.#reply.tag = body.toString('utf8', 0, body.length - 1);
    else if (type === 'T') {
      const fields = parseFields(body);
      this.#oids = fields.map(({ oid }) => oid);
      exchange.into?.begin(fields.map(({ name, oid }) => ({ name, type: String(oid) })));
    } else if (type === 'Z') {
      exchange.replies.push(this.#reply);
      this.#reply = {};
      if (exchange.replies.length < exchange.batches) return;
      this.#exchange = undefined;
      exchange.resolve(exchange.replies);
    }
  }
}
