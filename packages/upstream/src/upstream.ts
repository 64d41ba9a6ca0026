import { setTimeout as delay } from 'node:timers/promises';
import { SUBSCRIPTION_ID_META_KEY } from '@modelcontextprotocol/server';
import {
  type Caller,
  type Deck,
  FairQueue,
  ToolError,
  fillCallerValues,
  messageOf,
} from '@plugdeck/core';
import { ANONYMOUS, type Kernel, Secrets, isRecord } from '@plugdeck/core/host';
import { Connector } from './connector.ts';
import { PendingCall } from './pending-call.ts';
import type { Incoming, Connection } from './connection.ts';
import { Lists } from './lists.ts';
import type { Credentials } from './oauth/credentials.ts';
import { Login } from './oauth/login.ts';
import { ServiceAccount } from './oauth/service-account.ts';
import type { LoginStore } from './oauth/store.ts';
import { type ServerSettings, actsAsCaller, asTexts, urlOf } from './settings.ts';
import { Subscriptions } from './subscriptions.ts';
import { OpenTasks } from './tasks/open-tasks.ts';
import { CallRouter } from './call-router.ts';
import { secretsIn } from './secrets.ts';
import { OutputTail, shorten } from './output-tail.ts';
import { UpstreamError } from './transport/transport.ts';

const FIRST_RETRY_MS = 250;
const LAST_RETRY_MS = 30_000;
// A server that stays up this long has recovered, and its back-off starts over.
const STABLE_MS = 10_000;
// A call waits for a restart that is this near.
const WAIT_MS = 5000;

const STOPPED = new UpstreamError('was stopped');

/** The same server under its earlier settings. */
export interface Predecessor {
  upstream: Upstream;
  ended: Promise<void>;
}

/** What makes a process or session one caller's own. */
export interface Tenant {
  caller: Caller;
  scope: string;
  /** Its own sign-in, if the server wants one of each caller. */
  store?: LoginStore;
  /** The queue that it shares with the other callers, if the server has one for all. */
  queue?: FairQueue;
  /** Runs before a process starts, and throws if there is no room for it. */
  makeRoom(): void;
}

/** The queue for a server's calls, if it takes only so many at once. */
export function queueFor(name: string, { concurrency }: ServerSettings): FairQueue | undefined {
  const busy = () =>
    new ToolError(`Too many calls wait for the server "${name}". Nothing was run.`);
  return concurrency === undefined ? undefined : new FairQueue({ concurrency, busy });
}

/** Something that went wrong with a server, without secrets. */
export interface Failure {
  message: string;
  /** When, in milliseconds since 1970. */
  at: number;
  fix?: string;
  /** The last lines from its process. */
  stderr?: string;
}

/**
 * One process or session of a server. A shared one is kept connected for as long as its plugin is
 * loaded. A caller's own is connected again only when that caller needs it.
 */
export class Upstream {
  state: 'starting' | 'ready' | 'down' = 'starting';
  /** Absent while it is being reconnected. */
  connection?: Connection;
  /** It stays after a recovery. */
  lastError?: Failure;
  /** Its latest instructions. Like its lists, they are kept while it is down. */
  instructions?: string;
  readonly lists: Lists;
  readonly subscriptions: Subscriptions;
  readonly router: CallRouter;
  readonly tasks: OpenTasks;
  readonly credentials: Credentials;
  readonly queue?: FairQueue;
  readonly tenant?: Tenant;
  /** Settles when the first attempt to connect has ended, either way. */
  readonly started: Promise<void>;
  readonly #connector: Connector;
  readonly #graceMs: number;
  /** What to hide in this server's own output, beyond the kernel's secrets. */
  readonly #secrets = new Secrets();
  readonly redact: (text: string) => string;
  #output = new OutputTail();
  #lostTo?: UpstreamError;
  readonly #draining = new Set<Promise<void>>();
  #attempt?: Promise<void>;
  #retry?: NodeJS.Timeout;
  #retryAt = 0;
  #failures = 0;
  #upSince = 0;
  #closed = false;
  #sending = 0;
  #usedAt = performance.now();
  readonly #actsAsCaller: boolean;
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
    { before, tenant }: { before?: Predecessor; tenant?: Tenant } = {},
  ) {
    this.name = name;
    this.settings = settings;
    this.deck = deck;
    this.changed = changed;
    this.tenant = tenant;
    this.#actsAsCaller = actsAsCaller(settings);
    this.queue = tenant?.queue ?? queueFor(name, settings);
    this.credentials =
      settings.oauth?.grant === 'client_credentials'
        ? new ServiceAccount(settings, deck)
        : new Login(name, settings, deck, tenant?.store);
    const caller = tenant?.caller ?? ANONYMOUS;
    const { limits } = kernel;
    this.#graceMs = (settings.timeoutSeconds ?? limits.callSeconds) * 1000;
    this.redact = (text) => kernel.secrets.redact(this.#secrets.redact(text));
    const warn = (message: string) => deck.log.warn(this.redact(shorten(message)));
    this.lists = new Lists({ warn }, changed, limits.resultBytes);
    this.subscriptions = new Subscriptions((connection) => void this.lists.refresh(connection));
    this.router = new CallRouter(name, kernel, this.redact, Boolean(tenant));
    this.tasks = new OpenTasks(limits.questionSeconds * 1000);
    const headers = Object.entries(fillCallerValues(asTexts(settings.headers), caller, 'headers'));
    this.#hideSecrets([...headers, ['url', urlOf(settings) ?? '']]);
    const context = {
      ...deck,
      caller,
      login: this.credentials,
      maxBytes: limits.resultBytes,
      hideSecrets: this.#hideSecrets.bind(this),
      newOutput: () => (this.#output = new OutputTail()),
    };
    this.#connector = new Connector(settings, context, {
      incoming: (message, connection) => this.#receive(message, connection),
      missed: (connection) => connection === this.connection && void this.lists.refresh(connection),
      broken: (error, connection) => connection === this.connection && this.#onLost(error),
    });
    // Its tools stay listed through a change of settings. A call of one does not wait for `ended`.
    const reach = (server: ServerSettings) => server.command ?? urlOf(server);
    if (before && reach(before.upstream.settings) === reach(settings))
      this.lists.inventory = before.upstream.lists.inventory;
    this.started = Promise.resolve(before?.ended).then(() => this.connect());
  }

  /** The last lines from its latest process, without secrets. */
  get stderr(): string | undefined {
    return this.redact(this.#output.text) || undefined;
  }

  /** Whose credentials its requests carry: a caller's id, `owner`, `client:ID`, or the `config`'s. */
  get actsAs(): string {
    const own = this.#actsAsCaller ? this.tenant?.caller.id : undefined;
    return this.credentials.account ?? own ?? 'config';
  }

  /** Whether it has a process or session, or is starting one. */
  get running(): boolean {
    return Boolean(this.connection ?? this.#attempt);
  }

  /** For how long it has had no request, task or start under way. */
  get idleMs(): number {
    const calls = this.connection?.waiters.values().some((one) => one instanceof PendingCall);
    if (this.#sending > 0 || this.#attempt || calls || this.tasks.size > 0)
      this.#usedAt = performance.now();
    else return performance.now() - this.#usedAt;
    return 0;
  }

  /** Why it is not connected, as the error for a request. */
  get failure(): UpstreamError {
    const { message, details } = this.#lostTo ?? STOPPED;
    return new UpstreamError(message, {
      unsent: true,
      fix: details.fix,
      signInAt: details.signInAt,
    });
  }

  /** Ends the process or session until the next request. Its lists stay. */
  suspend(): void {
    clearTimeout(this.#retry);
    this.#disconnect(STOPPED);
  }

  /** Sends a request. It is sent again only if an expired session kept it from running. */
  async use<Answer>(send: (connection: Connection) => Promise<Answer>): Promise<Answer> {
    let answer: Answer;
    this.#sending++;
    try {
      answer = await send(this.connection ?? (await this.#connected()));
    } catch (error) {
      if (!(error instanceof UpstreamError && error.details.expired && error.details.unsent))
        throw error;
      answer = await send(await this.#connected());
    } finally {
      this.#sending--;
      this.#usedAt = performance.now();
    }
    if (this.connection && !this.#attempt) this.state = 'ready';
    return answer;
  }

  /** Watches a resource. A caller's own process or session is started for it, if it had ended. */
  watch(uri: string, changed: () => void): () => void {
    const stop = this.subscriptions.watch(uri, changed);
    if (this.tenant) void this.connect();
    return stop;
  }

  /** Marks it as down until it next answers. */
  recordFailure({ message, details }: UpstreamError): Failure {
    const { fix = `Check "mcpServers.${this.name}" in the config.` } = details;
    this.state = 'down';
    const words = this.redact(`It ${shorten(message)}.`);
    return (this.lastError = { message: words, at: Date.now(), fix, stderr: this.stderr });
  }

  /** Lets running calls finish, then ends the process or session. */
  async close(): Promise<void> {
    this.#closed = true;
    clearTimeout(this.#retry);
    this.router.close();
    this.#disconnect(STOPPED);
    await Promise.all([this.#connector.close(), ...this.#draining]);
  }

  /** Connects now, unless it is connected or connecting. A failure is recorded, not thrown. */
  connect(): Promise<void> {
    if (this.#closed || (this.connection && !this.#attempt)) return Promise.resolve();
    clearTimeout(this.#retry);
    return (this.#attempt ??= this.#open()
      .catch((error: unknown) => this.#onLost(error))
      .finally(() => (this.#attempt = undefined)));
  }

  /** The connection, once it is there. A server that is down gets one more attempt if that is cheap. */
  async #connected() {
    const wait = this.settings.command ? this.#retryAt - performance.now() : 0;
    if (!this.#attempt && !this.connection && wait > 0 && wait <= WAIT_MS) await delay(wait);
    if (!this.connection && (this.#attempt || wait <= WAIT_MS)) await this.connect();
    if (this.connection) return this.connection;
    throw this.failure;
  }

  #hideSecrets(values: [string, string][], args: string[] = []) {
    const { named, possible } = secretsIn(values, args);
    for (const secret of named) this.deck.secret(secret);
    for (const secret of named.union(possible)) this.#secrets.add(secret);
  }

  async #open() {
    this.tenant?.makeRoom();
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

  #disconnect(reason: UpstreamError) {
    const { connection } = this;
    this.connection = undefined;
    this.subscriptions.detach();
    if (!connection) return;
    // Only callers' requests are worth waiting for.
    for (const [id, waiter] of connection.waiters)
      if (!(waiter instanceof PendingCall)) connection.forget(id)?.reject(reason);
    const closing = connection.close(this.#graceMs).finally(() => this.#draining.delete(closing));
    this.#draining.add(closing);
  }

  #onLost(cause: unknown) {
    if (this.#closed) return;
    if (this.connection && performance.now() - this.#upSince > STABLE_MS) this.#failures = 0;
    const error =
      cause instanceof UpstreamError ? cause : new UpstreamError(`failed: ${messageOf(cause)}`);
    this.#disconnect(error);
    const ms = Math.min(FIRST_RETRY_MS * 2 ** this.#failures++, LAST_RETRY_MS);
    const repeated = this.state === 'down' && this.#lostTo?.message === error.message;
    this.#lostTo = error;
    const { stderr } = this.recordFailure(error);
    const { fix = '', expired, signInAt } = error.details;
    const words = `The server "${this.name}" ${this.redact(shorten(error.message))}. ${fix}`.trim();
    this.deck.log[repeated || expired || signInAt ? 'debug' : 'warn'](words, {
      caller: this.tenant?.caller.id,
      retryMs: ms,
      stderr,
    });
    this.#retryAt = performance.now() + ms;
    clearTimeout(this.#retry);
    if (this.tenant && !this.subscriptions.watched) return;
    this.#retry = setTimeout(() => void this.connect(), ms).unref();
  }

  #receive(message: Incoming, connection: Connection) {
    const { method, params } = message;
    const list = /^notifications\/(tools|prompts|resources)\/list_changed$/.exec(method)?.[1];
    if (list) {
      if (connection === this.connection) void this.lists.refresh(connection, list);
    } else if (method === 'notifications/resources/updated') {
      this.subscriptions.updated(String(params.uri));
    } else if (method === 'notifications/subscriptions/acknowledged') {
      const id = isRecord(params._meta) ? params._meta[SUBSCRIPTION_ID_META_KEY] : undefined;
      this.subscriptions.acknowledged(id ?? message.during);
    } else this.router.receive(message, connection);
  }
}
