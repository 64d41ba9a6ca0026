import { Client } from '@modelcontextprotocol/client';
import { Store } from '../store.ts';
import { type Api, ENDPOINT, Refused, type Session } from './api.ts';
import { Transport } from './transport.ts';
import { whileVisible } from './while-visible.ts';

const CAPABILITIES = {
  elicitation: { form: {} },
  extensions: { 'io.modelcontextprotocol/ui': { mimeTypes: ['text/html;profile=mcp-app'] } },
};

/** The page's link to the gateway: an ordinary MCP client, who it is, and whether it gets answers. */
export class Connection {
  readonly api: Api;
  readonly client: Client;
  readonly session: Store<Session>;
  /** When the gateway last answered, for as long as it does not. */
  readonly silentSince = new Store<number | undefined>(undefined);
  /** Grows whenever the lists may have changed. */
  readonly changes = new Store(0);
  readonly #closed = new AbortController();
  #answeredAt = Date.now();

  constructor(api: Api, session: Session) {
    this.api = api;
    this.session = new Store(session);
    this.client = this.#newClient();
    for (const list of ['tools', 'prompts', 'resources'] as const) {
      this.client.setNotificationHandler(`notifications/${list}/list_changed`, this.#changed);
    }
  }

  /** `onRefused` hears why the gateway no longer lets this caller in. */
  async open(onRefused: (reason: string) => void): Promise<void> {
    await this.client.connect(this.#newTransport());
    const onFailure = (error: unknown) =>
      error instanceof Refused ? onRefused(error.message) : this.silentSince.set(this.#answeredAt);
    for (const stop of [whileVisible(this.refresh, onFailure), whileVisible(this.#listen)]) {
      this.closed.addEventListener('abort', stop);
    }
  }

  /** Aborts when the user signs out, or is signed out. */
  get closed(): AbortSignal {
    return this.#closed.signal;
  }

  close(): void {
    this.#closed.abort();
    void this.client.close();
  }

  /** Asks again who the caller is, which also shows that the gateway answers. */
  readonly refresh = async (): Promise<void> => {
    const session = await this.api.session();
    this.#answeredAt = Date.now();
    this.silentSince.set(undefined);
    if (JSON.stringify(session) !== JSON.stringify(this.session.get())) this.session.set(session);
  };

  /** A client for one call, so that a question is known to be that call's. It costs no request. */
  async clientForCall(): Promise<Client> {
    const client = this.#newClient();
    const discover = this.client.getDiscoverResult();
    await client.connect(this.#newTransport(), { prior: discover && { kind: 'modern', discover } });
    return client;
  }

  #newClient() {
    return new Client(
      { name: 'plugdeck-console', version: this.session.get().version },
      { capabilities: CAPABILITIES, versionNegotiation: { mode: 'auto' } },
    );
  }

  #newTransport() {
    return new Transport(ENDPOINT, { fetch: this.api.fetch });
  }

  readonly #changed = () => this.changes.set(this.changes.get() + 1);

  // The gateway ends this stream when the caller's rights change, so the lists follow those too.
  readonly #listen = async (signal: AbortSignal) => {
    const all = { toolsListChanged: true, promptsListChanged: true, resourcesListChanged: true };
    const { closed } = await this.client.listen(all, { signal });
    this.#changed();
    await closed;
  };
}
