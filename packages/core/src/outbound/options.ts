/** Bounds that a client sets and one request may replace. */
interface Bounds {
  /** For everything: the queue, retries, redirects and the body. Default 10,000. */
  timeoutMs?: number;
  /** Of the body, after decompression. Default 5,000,000. */
  maxBytes?: number;
  /** Further attempts at an idempotent request. Default 2. */
  retries?: number;
}

/** How to talk to one service. */
export interface ClientOptions extends Bounds {
  /** Names the service in errors. Left out, they name the host. */
  service?: string;
  /** Where the proxy variables are read: pass `deck.env`. */
  env?: Readonly<Record<string, string | undefined>>;
  userAgent?: string;
  /** Keys to blank out of error bodies, and to keep from any other origin. */
  secrets?: readonly (string | undefined)[];
  /** Requests to one host that may await their headers at once. Default 6. */
  concurrency?: number;
  /** The pause between requests to one host. Default 0. */
  minIntervalMs?: number;
  /** Refuses addresses that are not public. Set it whenever a model chooses the URL. */
  publicOnly?: boolean;
  /** Exceptions to `publicOnly`: `wiki.corp`, `*.corp`, `10.0.0.5` or `localhost:3000`. */
  allowHosts?: readonly string[];
}

/** One request. */
export interface RequestOptions extends Bounds {
  signal?: AbortSignal;
  /** Pass `call.caller`, so that callers take turns at a busy host. */
  caller?: { id: string };
  /** In capitals. Default GET, or POST when there is a body. */
  method?: string;
  /** Added to the URL's query. `undefined` values are left out. */
  query?: Record<string, string | number | boolean | undefined>;
  /** Only `Accept` and `Accept-Language` follow a redirect to another origin. */
  headers?: Record<string, string | undefined>;
  /** Sent as the body. */
  json?: unknown;
  /** Any other body. Name its `content-type` in `headers`. */
  body?: string | Uint8Array;
  /** Whether sending it twice is harmless. Default: true for GET and HEAD. */
  idempotent?: boolean;
  /** The statuses to return; others throw. Default 200 to 299. */
  accept?: (status: number) => boolean;
  /** `false` refuses redirects. A function hears of each before it is followed, and may throw. */
  redirect?: false | ((to: URL, signal: AbortSignal) => void | Promise<void>);
}
