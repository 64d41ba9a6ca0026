import { type Caller, type Deck, ToolError } from '@plugdeck/core';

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
  /** A stream was interrupted, so notifications may have been lost. */
  missed(): void;
  /** No new request can succeed. Pending ones may still be answered. */
  broken(error: Error): void;
}

/** Carries messages to one server and back. */
export interface Transport {
  /** Settles, and never rejects, when the message has gone. A failure arrives as an event. */
  send(message: Outgoing, headers?: Record<string, string>): Promise<void> | void;
  /** Closes a request's own stream. Only a transport that has such streams has this. */
  drop?(id: number): void;
  /** Takes the revision that the handshake chose. */
  agreed?(revision: string): void;
  close(): Promise<void>;
}

/** What a transport needs from the gateway. */
export interface TransportContext extends Pick<Deck, 'env' | 'resolvePath'> {
  /** Whose values go into headers and variables. */
  caller: Caller;
  /** The size limit of one message. */
  maxBytes: number;
  /** Learns the secrets among a new process's variables and arguments. */
  hideSecrets(env: [string, string][], args: string[]): void;
  /** Makes the place for a new process's stderr, and for its stdout that is not JSON-RPC. */
  newOutput(): { add(text: string): void };
}

/** What is known of a failure. */
export interface FailureDetails {
  /** The request did not reach a handler, and no other can on this connection. */
  unsent?: boolean;
  /** The server refused this one request without running it. */
  refused?: boolean;
  /** The session has ended, and a new one can be opened. */
  expired?: boolean;
  status?: number;
  /** The page at which the caller can sign in, which would mend this. */
  signInAt?: string;
  fix?: string;
}

/** A failure on the way to a server. Its message continues "The server X …". */
export class UpstreamError extends ToolError {
  readonly details: FailureDetails;

  constructor(message: string, details: FailureDetails = {}) {
    super(message);
    this.details = details;
  }
}

/** What a caller is told when a request reached the server, or may have. */
export const MAY_HAVE_RUN =
  'The call may have taken effect, and was not repeated. Check before you call again.';
