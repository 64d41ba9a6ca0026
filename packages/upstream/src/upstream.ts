import { setTimeout as delay } from 'node:timers/promises';
import { SUBSCRIPTION_ID_META_KEY } from '@modelcontextprotocol/server';
import { type Deck, messageOf } from '@plugdeck/core';
import { type Kernel, isRecord } from '@plugdeck/core/host';
import { Connector } from './connector.ts';
import { PendingCall } from './pending-call.ts';
import type { Incoming, Connection } from './connection.ts';
import { Lists } from './lists.ts';
import { Login } from './oauth/login.ts';
import { type ServerSettings, asTexts, urlOf } from './settings.ts';
import { Subscriptions } from './subscriptions.ts';
import { CallRouter } from './call-router.ts';
import { OutputTail } from './output-tail.ts';
import { UpstreamError } from './transport/transport.ts';

const FIRST_RETRY_MS = 250;
const LAST_RETRY_MS = 30_000;
// A server that stays up this long has recovered, and its back-off starts over.
const STABLE_MS = 10_000;
// A call waits for a restart that is this near.
const WAIT_MS = 5000;

/** The same server under its earlier settings. */
export interface Predecessor {
  upstream: Upstream;
  ended: Promise<void>;
}

/** One server, kept connected for as long as its plugin is loaded. */
export class Upstream {
  state: 'starting' | 'ready' | 'down' = 'starting';
  /** Present while it is ready. */
  connection?: Connection;
  lastError?: UpstreamError;
  /** What it last said to tell a model. Like its lists, they are kept while it is down. */
  instructions?: string;
  readonly stderr = new OutputTail();
  readonly lists: Lists;
  readonly subscriptions: Subscriptions;
  readonly router: CallRouter;
  readonly login: Login;
  /** Settles when the first attempt to connect has ended, either way. */
  readonly started: Promise<void>;
  readonly #connector: Connector;
  readonly #graceMs: number;
  readonly #draining = new Set<Promise<void>>();
  #attempt?: Promise<void>;
  #retry?: NodeJS.Timeout;
  #retryAt = 0;
  #failures = 0;
  #upSince = 0;
  #closed = false;
  readonly name: string;
  readonly settings: ServerSettings;
  readonly deck: Deck;
  private readonly changed: () => void;

  /** `changed` runs when its lists or instructions do. */
  constructor(
    name: string,
    settings: ServerSettings,
    deck: Deck,
    kernel: Kernel,
    changed: () => void,
    before?: Predecessor,
  ) {
    this.name = name;
    this.settings = settings;
    this.deck = deck;
    this.changed = changed;
    const { limits } = kernel;
    this.#graceMs = (settings.timeoutSeconds ?? limits.callSeconds) * 1000;
    this.lists = new Lists(deck.log, changed);
    this.subscriptions = new Subscriptions((connection) => void this.lists.refresh(connection));
    this.router = new CallRouter(name, kernel);
    // A server that quotes a token leaves out the scheme before it.
    for (const value of Object.values(asTexts(settings.headers))) {
      deck.secret(/^\w+ (\S{8,})$/.exec(value)?.[1]);
    }
    this.login = new Login(name, settings, deck);
    const note = (text: string) => this.stderr.add(text);
    const context = { ...deck, login: this.login, maxBytes: limits.resultBytes, note };
    this.#connector = new Connector(settings, context, {
      incoming: (message, connection) => this.#hear(message, connection),
      missed: (connection) => connection === this.connection && void this.lists.refresh(connection),
      broken: (error, connection) => connection === this.connection && this.#lose(error),
    });
    // Its tools stay listed through a change of settings. A call of one does not wait for `ended`.
    const reach = (server: ServerSettings) => server.command ?? urlOf(server);
    if (before && reach(before.upstream.settings) === reach(settings))
      this.lists.inventory = before.upstream.lists.inventory;
    this.started = Promise.resolve(before?.ended).then(() => this.#connect());
  }

  /** The connection, once it is there. A server that is down gets one more attempt if that is cheap. */
  async connected(): Promise<Connection> {
    const wait = this.settings.command ? this.#retryAt - performance.now() : 0;
    if (!this.#attempt && !this.connection && wait > 0 && wait <= WAIT_MS) await delay(wait);
    if (!this.connection && (this.#attempt || wait <= WAIT_MS)) await this.#connect();
    if (this.connection) return this.connection;
    throw new UpstreamError(this.lastError?.message ?? 'was stopped', {
      unsent: true,
      fix: this.lastError?.details.fix,
    });
  }

  /** Lets running calls finish, then ends the process or session. */
  async close(): Promise<void> {
    this.#closed = true;
    clearTimeout(this.#retry);
    this.router.close();
    this.#retire();
    await Promise.all([this.#connector.close(), ...this.#draining]);
  }

  #connect(): Promise<void> {
    if (this.#closed || (this.connection && !this.#attempt)) return Promise.resolve();
    clearTimeout(this.#retry);
    return (this.#attempt ??= this.#open()
      .catch((error: unknown) => this.#lose(error))
      .finally(() => (this.#attempt = undefined)));
  }

  async #open() {
    const connection = await this.#connector.open();
    if (this.#closed) return connection.close();
    this.connection = connection;
    this.#upSince = performance.now();
    if (this.instructions !== connection.instructions) {
      this.instructions = connection.instructions;
      this.changed();
    }
    await this.subscriptions.attach(connection);
    const failure = await this.lists.refresh(connection);
    if (this.connection !== connection) return;
    if (failure) throw failure;
    if (this.state === 'down') {
      this.deck.log.info(`The server "${this.name}" is back.`);
      this.subscriptions.updated();
    }
    this.state = 'ready';
  }

  #retire() {
    const { connection } = this;
    this.connection = undefined;
    this.subscriptions.detach();
    if (!connection) return;
    // Only callers' requests are worth waiting for.
    for (const [id, waiter] of connection.waiters)
      if (!(waiter instanceof PendingCall))
        connection.forget(id)?.reject(new UpstreamError('was stopped'));
    const closing = connection.close(this.#graceMs).finally(() => this.#draining.delete(closing));
    this.#draining.add(closing);
  }

  #lose(cause: unknown) {
    if (this.#closed) return;
    if (this.connection && performance.now() - this.#upSince > STABLE_MS) this.#failures = 0;
    this.#retire();
    const error =
      cause instanceof UpstreamError ? cause : new UpstreamError(`failed: ${messageOf(cause)}`);
    const ms = Math.min(FIRST_RETRY_MS * 2 ** this.#failures++, LAST_RETRY_MS);
    const repeated = this.state === 'down' && this.lastError?.message === error.message;
    const words = `The server "${this.name}" ${error.message}. ${error.details.fix ?? ''}`.trim();
    this.deck.log[repeated || error.details.expired ? 'debug' : 'warn'](words, {
      retryMs: ms,
      stderr: this.stderr.text || undefined,
    });
    this.state = 'down';
    this.lastError = error;
    this.#retryAt = performance.now() + ms;
    clearTimeout(this.#retry);
    this.#retry = setTimeout(() => void this.#connect(), ms).unref();
  }

  #hear(message: Incoming, connection: Connection) {
    const { method, params } = message;
    const list = /^notifications\/(tools|prompts|resources)\/list_changed$/.exec(method)?.[1];
    if (list) {
      if (connection === this.connection) void this.lists.refresh(connection, list);
    } else if (method === 'notifications/resources/updated') {
      this.subscriptions.updated(String(params.uri));
    } else if (method === 'notifications/subscriptions/acknowledged') {
      const id = isRecord(params._meta) ? params._meta[SUBSCRIPTION_ID_META_KEY] : undefined;
      this.subscriptions.acknowledged(id ?? message.during);
    } else this.router.hear(message, connection);
  }
}
