import type { Connection } from './connection.ts';
import { envelope, request } from './requests.ts';

const RELISTEN_MS = 1000;

/** Has a server tell us of changes: to its lists, and to the resources that clients watch. */
export class Subscriptions {
  readonly #watchers = new Map<string, Set<() => void>>();
  #connection?: Connection;
  /** The `subscriptions/listen` requests under way. The last is the one to keep. */
  #listens: number[] = [];
  #due = false;
  #interrupted = false;
  #onListening?: () => void;
  private readonly missed: (connection: Connection) => void;

  /** `missed` runs when lists may have changed while nobody listened. */
  constructor(missed: (connection: Connection) => void) {
    this.missed = missed;
  }

  /** Subscribes on a new connection. Lists fetched once this has settled miss no change. */
  async attach(connection: Connection): Promise<void> {
    this.#connection = connection;
    for (const uri of connection.modern ? [] : this.#watchers.keys()) this.#tell('subscribe', uri);
    this.#interrupted = false;
    this.#listen();
    if (this.#listens.length === 0) return;
    this.#interrupted = await new Promise<boolean>((resolve) => {
      this.#onListening = () => resolve(false);
      setTimeout(resolve, RELISTEN_MS, true).unref();
    });
  }

  detach(): void {
    for (const id of this.#listens.splice(0)) this.#connection?.cancel(id);
    this.#connection = undefined;
  }

  watch(uri: string, changed: () => void): () => void {
    const watchers = this.#watchers.get(uri) ?? new Set();
    this.#watchers.set(uri, watchers.add(changed));
    if (watchers.size === 1) this.#tell('subscribe', uri);
    return () => {
      if (!watchers.delete(changed) || watchers.size > 0) return;
      this.#watchers.delete(uri);
      this.#tell('unsubscribe', uri);
    };
  }

  /** Tells the watchers of one resource, or of all. The URI may be of a part of what is watched. */
  updated(uri?: string): void {
    for (const [watched, watchers] of this.#watchers) {
      if (uri !== undefined && uri !== watched && !uri.startsWith(watched.replace(/\/?$/, '/')))
        continue;
      for (const changed of watchers) changed();
    }
  }

  /** The server has taken a listen, so those before it can go without a gap. */
  acknowledged(id: unknown): void {
    const connection = this.#connection;
    const index = this.#listens.indexOf(Number(id));
    if (!connection || index < 0) return;
    for (const older of this.#listens.splice(0, index)) connection.cancel(older);
    this.#onListening?.();
    if (this.#interrupted) this.missed(connection);
    this.#interrupted = false;
  }

  #tell(change: 'subscribe' | 'unsubscribe', uri: string) {
    const connection = this.#connection;
    if (!connection?.offers('resources', 'subscribe')) return;
    if (!connection.modern)
      return void request(connection, `resources/${change}`, { uri }).catch(() => {});
    if (!this.#due) queueMicrotask(() => this.#listen());
    this.#due = true;
  }

  #listen() {
    this.#due = false;
    const connection = this.#connection;
    if (!connection?.modern) return;
    const uris = connection.offers('resources', 'subscribe') ? [...this.#watchers.keys()] : [];
    const notifications = {
      toolsListChanged: connection.offers('tools', 'listChanged'),
      promptsListChanged: connection.offers('prompts', 'listChanged'),
      resourcesListChanged: connection.offers('resources', 'listChanged'),
      resourceSubscriptions: uris,
    };
    if (uris.length === 0 && !Object.values(notifications).includes(true)) {
      for (const id of this.#listens.splice(0)) connection.cancel(id);
      return;
    }
    const id = connection.nextId;
    const ended = (outcome: unknown) => {
      // An error with a code is the server's refusal, which asking again would not change.
      if (this.#connection !== connection || this.#listens.at(-1) !== id) return;
      if (outcome instanceof Error && 'code' in outcome) return;
      this.#listens.pop();
      this.#interrupted = true;
      setTimeout(() => this.#connection === connection && this.#listen(), RELISTEN_MS).unref();
    };
    this.#listens.push(id);
    const params = { notifications, _meta: envelope(connection) };
    connection.start('subscriptions/listen', params, { resolve: ended, reject: ended });
  }
}
