import {
  Client,
  type ElicitRequestFormParams,
  type ElicitResult,
  StreamableHTTPClientTransport,
} from '@modelcontextprotocol/client';
import { Store } from '../store.ts';
import { type Api, ENDPOINT, type Session } from './api.ts';
import { whileVisible } from './while-visible.ts';

/** Something that a running call asks the user. */
export interface Question extends ElicitRequestFormParams {
  id: number;
  answer(result: ElicitResult): void;
}

/** The page's link to the gateway: an ordinary MCP client, and what it has in progress. */
export class Connection {
  readonly client: Client;
  readonly questions = new Store<Question[]>([]);
  readonly online = new Store(true);
  /** Grows whenever the lists may have changed. */
  readonly changes = new Store(0);
  #asked = 0;
  #stopListening = () => {};
  readonly api: Api;
  readonly session: Session;

  constructor(api: Api, session: Session) {
    this.api = api;
    this.session = session;
    this.client = new Client(
      { name: 'plugdeck-console', version: session.version },
      { capabilities: { elicitation: { form: {} } }, versionNegotiation: { mode: 'auto' } },
    );
    this.client.setRequestHandler('elicitation/create', ({ params }, { mcpReq }) =>
      params.mode === 'url' ? { action: 'decline' } : this.#ask(params, mcpReq.signal),
    );
    for (const list of ['tools', 'prompts', 'resources'] as const) {
      this.client.setNotificationHandler(`notifications/${list}/list_changed`, this.#changed);
    }
  }

  async open(): Promise<void> {
    const { fetch } = this.api;
    await this.client.connect(new StreamableHTTPClientTransport(ENDPOINT, { fetch }));
    this.#stopListening = whileVisible(this.#listen, () => this.online.set(false));
  }

  close(): void {
    this.#stopListening();
    void this.client.close();
  }

  readonly #changed = () => this.changes.set(this.changes.get() + 1);

  readonly #listen = async (signal: AbortSignal) => {
    const all = { toolsListChanged: true, promptsListChanged: true, resourcesListChanged: true };
    const { closed } = await this.client.listen(all, { signal });
    this.online.set(true);
    this.#changed();
    await closed;
  };

  #ask(params: ElicitRequestFormParams, signal: AbortSignal) {
    return new Promise<ElicitResult>((resolve) => {
      const id = this.#asked++;
      const answer = (result: ElicitResult) => {
        this.questions.set(this.questions.get().filter((open) => open.id !== id));
        resolve(result);
      };
      signal.addEventListener('abort', () => answer({ action: 'cancel' }));
      this.questions.set([...this.questions.get(), { ...params, id, answer }]);
    });
  }
}
