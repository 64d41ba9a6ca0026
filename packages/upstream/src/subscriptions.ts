import type { Connection } from './connection.ts';
import { envelope, request } from './requests.ts';

const RELISTEN_MS = 1000;
const LONGEST_URI = 4096;

/** A URI and each that it lies under, with and without a final slash. */
function withParents(uri: string) {
  const slashes = [...uri.slice(0, LONGEST_URI).matchAll(/\//g)];
  return new Set([
    uri,
    ...slashes.flatMap(({ index }) => [uri.slice(0, index), uri.slice(0, index + 1)]),
  ]);
}

/** Subscribes to changes of a server's lists, and of the resources that clients watch. */
export class Subscriptions {
  readonly #watchers = new Map<string, Set<() => void>>();
  #connection?: Connection;
  /** The `subscriptions/listen` requests under way. The last is the one to keep. */
  #listens: number[] = [];
  #listenScheduled = false;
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
    for (const uri of connection.modern ? [] : this.#watchers.keys())
      this.#change('subscribe', uri);
    this.#interrupted = false;
    this.#listen();
    if (this.#listens.length === 0) return;
    this.#interrupted = await new Promise<boolean>((resolve) => {
      this.#onListening = () => resolve(false);
      setTimeout(resolve, RELISTEN_MS, true).unref();
    });
  }

  /** Whether a client watches any of its resources. */
  get watched(): boolean {
    return this.#watchers.size > 0;
  }

  detach(): void {
    for (const id of this.#listens.splice(0)) this.#connection?.cancel(id);
    this.#connection = undefined;
  }

  watch(uri: string, changed: () => void): () => void {
    const watchers = this.#watchers.getOrInsert(uri, new Set()).add(changed);
    if (watchers.size === 1) this.#change('subscribe', uri);
    return () => {
      if (!watchers.delete(changed) || watchers.size > 0) return;
      this.#watchers.delete(uri);
      this.#change('unsubscribe', uri);
    };
  }

  /** Tells the watchers of one resource, or of all. A change to a part counts for what it is in. */
  updated(uri?: string): void {
    for (const watched of uri === undefined ? this.#watchers.keys() : withParents(uri)) {
      for (const changed of this.#watchers.get(watched) ?? []) changed();
    }
  }

  /** The server has acknowledged a listen request, so earlier ones can end and leave no gap. */
  acknowledged(id: unknown): void {
    const connection = this.#connection;
    const index = this.#listens.indexOf(Number(id));
    if (!connection || index < 0) return;
    for (const older of this.#listens.splice(0, index)) connection.cancel(older);
    this.#onListening?.();
    if (this.#interrupted) this.missed(connection);
    this.#interrupted = false;
  }

  #change(change: 'subscribe' | 'unsubscribe', uri: string) {
    const connection = this.#connection;
    if (!connection?.offers('resources', 'subscribe')) return;
    if (!connection.modern)
      return void request(connection, `resources/${change}`, { uri }).catch(() => {});
    if (!this.#listenScheduled) queueMicrotask(() => this.#listen());
    this.#listenScheduled = true;
  }

  #listen() {
    this.#listenScheduled = false;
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
