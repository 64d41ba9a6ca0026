import { EventSourceParserStream } from 'eventsource-parser/stream';
import type {
  Ownership,
  RecentCall,
  Session,
  Setup,
  Status,
} from '../../../gateway/src/console/api.ts';

export type * from '../../../gateway/src/console/api.ts';

/** The gateway's MCP endpoint, beside this page. */
export const ENDPOINT = new URL('mcp', location.href);

/** The gateway does not accept the token, or wants one. */
export class Unauthorized extends Error {}

/** The gateway's HTTP routes, as one caller. */
export class Api {
  private readonly token: string;
  private readonly refused: () => void;

  /** `refused` hears that the gateway no longer accepts the token. */
  constructor(token: string, refused: () => void) {
    this.token = token;
    this.refused = refused;
  }

  readonly fetch = async (url: string | URL, init?: RequestInit): Promise<Response> => {
    const headers = new Headers(init?.headers);
    if (this.token) headers.set('authorization', `Bearer ${this.token}`);
    const response = await fetch(url, { ...init, headers });
    if (response.status === 401) this.refused();
    return response;
  };

  guarded = () => this.#json<boolean>('guarded');
  session = () => this.#json<Session>('session');
  owners = () => this.#json<Ownership[]>('owners');
  status = (signal: AbortSignal) => this.#json<Status>('status', { signal });
  check = () => this.#json<Status>('checks', { method: 'POST' });
  setup = () =>
    this.#json<Setup>(`setup?${new URLSearchParams({ url: ENDPOINT.href }).toString()}`);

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
    const body: { error?: { message?: string } } = await response.json().catch(() => ({}));
    const message = body.error?.message ?? `The gateway answered ${response.status}.`;
    throw response.status === 401 ? new Unauthorized(message) : new Error(message);
  }

  async #json<Answer>(path: string, init?: RequestInit): Promise<Answer> {
    return (await this.#send(path, init)).json();
  }
}
