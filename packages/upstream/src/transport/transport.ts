import { ToolError } from '@plugdeck/core';

/** The members of a JSON object from a server, none of them checked yet. */
export type Fields = Record<string, unknown>;

/** A JSON-RPC message on its way out. */
export interface Outgoing {
  jsonrpc: '2.0';
  id?: string | number;
  method?: string;
  params?: Fields;
  result?: unknown;
  error?: { code: number; message: string };
}

/** What a transport tells its owner. */
export interface TransportEvents {
  /** `during` is the request on whose own stream the message came, on a transport that has such streams. */
  message(message: unknown, during?: number): void;
  /** This request will get no answer. */
  failed(id: number, error: Error): void;
  /** The server may have said things that we did not hear. */
  missed(): void;
  /** No new request can succeed. Those under way end by themselves. */
  broken(error: Error): void;
}

/** Carries messages to one server and back. */
export interface Transport {
  /** Settles, and never rejects, when the message has gone. A failure arrives as an event. */
  send(message: Outgoing, headers?: Record<string, string>): Promise<void> | void;
  /** Closes a request's own stream. Only a transport that has such streams has this. */
  drop?(id: number): void;
  /** Hears which revision the handshake chose. */
  agreed?(revision: string): void;
  close(): Promise<void>;
}

/** A failure on the way to a server. Its message continues "The server X …". */
export class UpstreamError extends ToolError {
  /** `unsent`: the request certainly did not run. `status`: the HTTP status that said so. */
  readonly details: { unsent?: boolean; expired?: boolean; status?: number; fix?: string };

  constructor(
    message: string,
    details: { unsent?: boolean; expired?: boolean; status?: number; fix?: string } = {},
  ) {
    super(message);
    this.details = details;
  }
}

/** The error for a message over the limit. */
export const tooLarge = (bytes: number) =>
  new UpstreamError(
    `sent a message of over ${bytes} bytes (limits.resultBytes). HttpRequest for less`,
  );
