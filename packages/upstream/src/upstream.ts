import { setTimeout as delay } from 'node:timers/promises';
import { SUBSCRIPTION_ID_META_KEY } from '@modelcontextprotocol/server';
import { type Deck, messageOf } from '@plugdeck/core';
import { type Kernel, isRecord } from '@plugdeck/core/host';
import { Dialer } from './dialer.ts';
import { Flight } from './flight.ts';
import type { Incoming, Link } from './link.ts';
import { Lists } from './lists.ts';
import { Login } from './oauth/login.ts';
import { type ServerSettings, asTexts, urlOf } from './settings.ts';
import { Subscriptions } from './subscriptions.ts';
import { Switchboard } from './switchboard.ts';
import { Tail } from './tail.ts';
import { WireError } from './wire/wire.ts';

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
  link?: Link;
  lastError?: WireError;
  /** What it last said to tell a model. Like its lists, they are kept while it is down. */
  instructions?: string;
  readonly stderr = new Tail();
  readonly lists: Lists;
  readonly subscriptions: Subscriptions;
  readonly switchboard: Switchboard;
  readonly login: Login;
  /** Settles when the first attempt to connect has ended, either way. */
  readonly started: Promise<void>;
  readonly #dialer: Dialer;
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
    this.subscriptions = new Subscriptions((link) => void this.lists.refresh(link));
    this.switchboard = new Switchboard(name, kernel);
    // A server that quotes a token leaves out the scheme before it.
    for (const value of Object.values(asTexts(settings.headers))) {
      deck.secret(/^\w+ (\S{8,})$/.exec(value)?.[1]);
    }
    this.login = new Login(name, settings, deck);
    const note = (text: string) => this.stderr.add(text);
    const surroundings = { ...deck, login: this.login, longest: limits.resultBytes, note };
    this.#dialer = new Dialer(settings, surroundings, {
      incoming: (message, link) => this.#hear(message, link),
      missed: (link) => link === this.link && void this.lists.refresh(link),
      broken: (error, link) => link === this.link && this.#lose(error),
    });
    // Its tools stay listed through a change of settings. A call of one does not wait for `ended`.
    const reach = (server: ServerSettings) => server.command ?? urlOf(server);
    if (before && reach(before.upstream.settings) === reach(settings))
      this.lists.inventory = before.upstream.lists.inventory;
    this.started = Promise.resolve(before?.ended).then(() => this.#connect());
  }

  /** The link, once it is there. A server that is down gets one more attempt if that is cheap. */
  async connected(): Promise<Link> {
    const wait = this.settings.command ? this.#retryAt - performance.now() : 0;
    if (!this.#attempt && !this.link && wait > 0 && wait <= WAIT_MS) await delay(wait);
    if (!this.link && (this.#attempt || wait <= WAIT_MS)) await this.#connect();
    if (this.link) return this.link;
    throw new WireError(this.lastError?.message ?? 'was stopped', {
      unsent: true,
      fix: this.lastError?.details.fix,
    });
  }

  /** Lets running calls finish, then ends the process or session. */
  async close(): Promise<void> {
    this.#closed = true;
    clearTimeout(this.#retry);
    this.switchboard.close();
    this.#retire();
    await Promise.all([this.#dialer.close(), ...this.#draining]);
  }

  #connect(): Promise<void> {
    if (this.#closed || (this.link && !this.#attempt)) return Promise.resolve();
    clearTimeout(this.#retry);
    return (this.#attempt ??= this.#open()
      .catch((error: unknown) => this.#lose(error))
      .finally(() => (this.#attempt = undefined)));
  }

  async #open() {
    const link = await this.#dialer.open();
    if (this.#closed) return link.close();
    this.link = link;
    this.#upSince = performance.now();
    if (this.instructions !== link.instructions) {
      this.instructions = link.instructions;
      this.changed();
    }
    await this.subscriptions.attach(link);
    const failure = await this.lists.refresh(link);
    if (this.link !== link) return;
    if (failure) throw failure;
    if (this.state === 'down') {
      this.deck.log.info(`The server "${this.name}" is back.`);
      this.subscriptions.updated();
    }
    this.state = 'ready';
  }

  #retire() {
    const { link } = this;
    this.link = undefined;
    this.subscriptions.detach();
    if (!link) return;
    // Only callers' requests are worth waiting for.
    for (const [id, waiter] of link.waiters)
      if (!(waiter instanceof Flight)) link.forget(id)?.reject(new WireError('was stopped'));
    const closing = link.close(this.#graceMs).finally(() => this.#draining.delete(closing));
    this.#draining.add(closing);
  }

  #lose(cause: unknown) {
    if (this.#closed) return;
    if (this.link && performance.now() - this.#upSince > STABLE_MS) this.#failures = 0;
    this.#retire();
    const error = cause instanceof WireError ? cause : new WireError(`failed: ${messageOf(cause)}`);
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

  #hear(message: Incoming, link: Link) {
    const { method, params } = message;
    const list = /^notifications\/(tools|prompts|resources)\/list_changed$/.exec(method)?.[1];
    if (list) {
      if (link === this.link) void this.lists.refresh(link, list);
    } else if (method === 'notifications/resources/updated') {
      this.subscriptions.updated(String(params.uri));
    } else if (method === 'notifications/subscriptions/acknowledged') {
      const id = isRecord(params._meta) ? params._meta[SUBSCRIPTION_ID_META_KEY] : undefined;
      this.subscriptions.acknowledged(id ?? message.during);
    } else this.switchboard.hear(message, link);
  }
}
