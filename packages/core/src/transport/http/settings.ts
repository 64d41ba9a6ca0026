import type { IncomingMessage, ServerResponse } from 'node:http';
import * as z from 'zod';
import type { Caller } from '../../plugin/call.ts';
import type { HttpError } from './respond.ts';
import type { Sessions } from './session/sessions.ts';

const origin = z.string().refine((value) => URL.canParse(value) && new URL(value).host !== '', {
  error: 'expected an origin, such as https://app.example.com',
});

/** The `http` key of the config. */
export const httpSchema = z.strictObject({
  host: z.string().min(1).optional().describe('The address to bind. Default 127.0.0.1.'),
  port: z.int().min(0).max(65_535).optional().describe('Default 3001; 0 takes any free port.'),
  publicUrl: z
    .url({ protocol: /^https?$/ })
    .optional()
    .describe('The address that clients use, behind a reverse proxy.'),
  allowedHosts: z.array(z.string()).optional().describe('Further names to accept in Host.'),
  allowedOrigins: z.array(origin).optional().describe('Web pages that may call this server.'),
});

/** Names a request's caller, or throws an `HttpError`. */
export type Authenticate = (request: IncomingMessage) => Caller | Promise<Caller>;

/** A path served beside `/mcp`. */
export interface Route {
  /** In hono's syntax, such as `/files/:name`. */
  path: string;
  /** The methods that it takes. Default: all. */
  methods?: readonly string[];
  /** Served without authentication, as the anonymous caller. Host and Origin are still checked. */
  open?: boolean;
  handle(request: IncomingMessage, response: ServerResponse, caller: Caller): unknown;
}

/** An authenticated request to an MCP path, before it is served. */
export interface Arrival {
  request: IncomingMessage;
  response: ServerResponse;
  caller: Caller;
  /** The id of its Streamable HTTP session. */
  session?: string;
  /** A POST's JSON, parsed and as it came. */
  body?: unknown;
  bytes?: Buffer;
  /** Whether it would start something, rather than go on with what is running. */
  work: boolean;
  /** Whether it is `work`, although this server is shutting down. */
  late: boolean;
}

/** What replicas need of a server's sessions, to move them from one process to another. */
export type MovableSessions = Pick<
  Sessions,
  'holds' | 'processOf' | 'processRunning' | 'restore' | 'recheck' | 'endStreams'
>;

/** The other processes that serve the same endpoint. */
export interface Replicas {
  /** Gets this server's sessions, before the first request. */
  attach(sessions: MovableSessions): void;
  /**
   * `relayed`: another has answered the request. `ours`: only this process can, so it does even
   * when `late`. Otherwise the request is served, or refused, as it would be without replicas.
   */
  route(arrival: Arrival): Promise<'relayed' | 'ours' | undefined> | undefined;
  /** Hears that this server takes no new work, and later that it has stopped listening. */
  enter(stage: 'draining' | 'gone'): void;
}

/** How to serve HTTP. */
export interface HttpOptions extends z.output<typeof httpSchema> {
  /** Also serve the HTTP+SSE transport of 2024-11-05. */
  sse?: boolean;
  authenticate?: Authenticate;
  /** Whether `authenticate` asks for credentials at this moment. Default: if there is one. */
  guarded?: () => boolean;
  /** Serve other machines and proxies without authentication. */
  noAuth?: boolean;
  routes?: readonly Route[];
  replicas?: Replicas;
  /** Hears of each request that gets an HTTP error. `caller` is there once it is known. */
  onRefusal?: (request: IncomingMessage, error: HttpError, caller?: Caller) => void;
}
