import { EventSourceParserStream } from 'eventsource-parser/stream';
import * as z from 'zod';
import type {
  ListedTask,
  Ownership,
  RecentCall,
  ServerConnection,
  Session,
  Setup,
  Status,
} from '../../../gateway/src/console/api.ts';

export type * from '../../../gateway/src/console/api.ts';

/** The gateway's MCP endpoint, beside this page. */
export const ENDPOINT = new URL('mcp', location.href);

const PATIENCE_MS = 4000;

/** The gateway wants a token, or does not let this one do that. */
export class Refused extends Error {}

/** The reason that the gateway gave in the body of an HTTP error. */
export function reasonIn(body: unknown, status: number): string {
  try {
    return z.object({ message: z.string() }).parse(JSON.parse(String(body)).error).message;
  } catch {
    return `The gateway answered ${status}.`;
  }
}

/** The gateway's HTTP routes, as one caller. */
export class Api {
  readonly #token: string;

  constructor(token: string) {
    this.#token = token;
  }

  readonly fetch = (url: string | URL, init?: RequestInit): Promise<Response> => {
    const headers = new Headers(init?.headers);
    if (this.#token) headers.set('authorization', `Bearer ${this.#token}`);
    return fetch(url, { ...init, headers });
  };

  guarded = () => this.#json<boolean>('guarded');
  /** The gateway answers this at once, so a wait means that it is frozen or out of reach. */
  session = () => this.#json<Session>('session', { signal: AbortSignal.timeout(PATIENCE_MS) });
  owners = () => this.#json<Ownership[]>('owners');
  /** The plugin that serves a resource. */
  resourceOwner = (uri: string) =>
    this.#json<string | null>(`resource-owner?${new URLSearchParams({ uri }).toString()}`);
  status = (signal: AbortSignal) => this.#json<Status>('status', { signal });
  check = () => this.#json<Status>('checks', { method: 'POST' });
  tasks = (signal: AbortSignal) => this.#json<ListedTask[]>('tasks', { signal });
  cancelTask = (id: string) =>
    this.#json<true>(`tasks/cancel?id=${encodeURIComponent(id)}`, { method: 'POST' });
  setup = () =>
    this.#json<Setup>(`setup?${new URLSearchParams({ url: ENDPOINT.href }).toString()}`);
  connections = () => this.#json<ServerConnection[]>('connections');
  /** Gives the provider's page for `begin`, and otherwise the server's name. */
  connection = (step: 'begin' | 'finish' | 'sign-out', query: URLSearchParams) =>
    this.#json<string>(`connections/${step}?${query.toString()}`, { method: 'POST' });

  /** The calls that the gateway remembers, then each batch of new ones. */
  async *activity(signal: AbortSignal): AsyncGenerator<RecentCall[]> {
    const { body } = await this.#send('activity', { signal });
    const events = body
      ?.pipeThrough(new TextDecoderStream())
      .pipeThrough(new EventSourceParserStream())
      .getReader();
    for (let next; (next = await events?.read())?.value;) yield JSON.parse(next.value.data);
  }

  async #send(path: string, init?: RequestInit) {
    const response = await this.fetch(`console/api/${path}`, init);
    if (response.ok) return response;
    const reason = reasonIn(await response.text(), response.status);
    throw [401, 403].includes(response.status) ? new Refused(reason) : new Error(reason);
  }

  async #json<Answer>(path: string, init?: RequestInit): Promise<Answer> {
    return (await this.#send(path, init)).json();
  }
}
