import {
  ProtocolError,
  ProtocolErrorCode,
  ResourceNotFoundError,
  type ServerEvent,
} from '@modelcontextprotocol/server';
import { type Catalog, mayUse } from '../catalog/catalog.ts';
import type { Entry } from '../catalog/entry.ts';
import type { Caller, EntryInfo } from '../plugin/call.ts';
import type { Logger } from '../plugin/deck.ts';
import { isToolError } from '../plugin/tool-error.ts';
import type { Secrets } from './secrets.ts';

/** A session or stream that hears of changes, but only of those that its caller can see. */
export interface Audience {
  /** Throws if the caller has no such resource, or too many are watched. */
  subscribe(uri: string): void;
  unsubscribe(uri: string): void;
  has(uri: string): boolean;
  close(): void;
}

/** What other replicas need to hear of, besides the resources that they subscribe to. */
export interface Relay {
  entriesChanged(entries: readonly EntryInfo[]): void;
  subscriptionsChanged(): void;
}

interface Member {
  caller: Caller;
  /** It stands for another replica's subscribers. */
  remote: boolean;
  send(event: ServerEvent): void;
}

interface Watch {
  uri: string;
  /** Set if the resource is one scope's own. Another scope may have the same URI. */
  scope?: string;
  members: Set<Member>;
  entry?: Entry;
  stop?: () => void;
}

const keyOf = (uri: string, scope = '') => `${scope} ${uri}`;

// All callers together may watch this many times what one may.
const SHARES = 10;

const LIST_EVENTS = [
  ['tool', 'tools_list_changed'],
  ['prompt', 'prompts_list_changed'],
  ['resource', 'resources_list_changed'],
] as const;

/** Who hears of what. A resource is watched once, and only while it has a subscriber. */
export class Audiences {
  readonly relays = new Set<Relay>();
  readonly #members = new Set<Member>();
  readonly #watches = new Map<string, Watch>();
  private readonly catalog: () => Catalog;
  private readonly limit: number;
  private readonly log: Logger;
  private readonly secrets: Secrets;

  constructor(catalog: () => Catalog, limit: number, log: Logger, secrets: Secrets) {
    this.catalog = catalog;
    this.limit = limit;
    this.log = log;
    this.secrets = secrets;
  }

  join(caller: Caller, send: Member['send'], remote = false): Audience {
    const member = { caller, send, remote };
    const watched = new Map<string, Watch>();
    this.#members.add(member);
    return {
      subscribe: (uri) => {
        if (!this.#members.has(member)) return;
        if (!watched.has(uri)) watched.set(uri, this.#subscribe(member, uri));
      },
      unsubscribe: (uri) => {
        const watch = watched.get(uri);
        watched.delete(uri);
        if (watch) this.#unsubscribe(member, watch);
      },
      has: (uri) => watched.has(uri),
      close: () => {
        this.#members.delete(member);
        for (const watch of watched.values()) this.#unsubscribe(member, watch);
        watched.clear();
      },
    };
  }

  /** Tells each member which of its lists differ from `before`, and follows replaced resources. */
  catalogChanged(before: Catalog): void {
    const now = this.catalog();
    const [old, current] = [new Set(before.all), new Set(now.all)];
    const changed = [
      ...before.all.filter((entry) => !current.has(entry)),
      ...now.all.filter((entry) => !old.has(entry)),
    ];
    this.entriesChanged(changed);
    for (const relay of this.relays) relay.entriesChanged(changed);
    for (const watch of this.#watches.values()) {
      if (now.inScope(watch.scope).find('resource', watch.uri)?.entry === watch.entry) continue;
      this.#stop(watch);
      this.#guarded(watch.uri, () => this.#start(watch));
      this.#tell(watch);
    }
  }

  /** Tells each member which of its lists hold any of these. */
  entriesChanged(changed: readonly EntryInfo[]): void {
    for (const member of this.#members) {
      const { sees = () => true } = member.caller;
      const own = this.catalog().scopeOf(member.caller);
      const concerns = (one: EntryInfo) => (one.scope ?? own) === own && sees(one);
      for (const [kind, event] of LIST_EVENTS) {
        if (changed.some((one) => one.kind === kind && concerns(one))) member.send({ kind: event });
      }
    }
  }

  /** The resources that this server's own clients subscribe to. */
  subscriptions(): string[] {
    const ours = ({ scope, members }: Watch) =>
      !scope && [...members].some(({ remote }) => !remote);
    return [...this.#watches.values()].filter(ours).map(({ uri }) => uri);
  }

  /** Tells a resource's subscribers that it changed. What another replica told is not sent back. */
  resourceChanged(uri: string, relayed = false): void {
    const watch = this.#watches.get(keyOf(uri));
    if (watch) this.#tell(watch, relayed);
  }

  #tell({ uri, members, entry }: Watch, relayed = false) {
    for (const member of members) {
      if (relayed && member.remote) continue;
      if (entry && !mayUse(member.caller, entry, uri)) continue;
      member.send({ kind: 'resource_updated', uri });
    }
  }

  #subscribe(member: Member, uri: string) {
    const catalog = member.remote ? this.catalog() : this.catalog().of(member.caller);
    const entry = catalog.find('resource', uri)?.entry;
    if (!entry || !mayUse(member.caller, entry, uri)) throw new ResourceNotFoundError(uri);
    const { scope } = entry;
    let watch = this.#watches.get(keyOf(uri, scope));
    if (!watch) {
      const refuse = (message: string) =>
        new ProtocolError(ProtocolErrorCode.InternalError, message);
      if (this.#watches.size >= this.limit * SHARES) {
        throw refuse(`${this.#watches.size} resources are watched already (limits.subscriptions).`);
      }
      if (!member.remote && this.#heldBy(member.caller) >= this.limit) {
        throw refuse(`You watch ${this.limit} resources already (limits.subscriptions).`);
      }
      const fresh = (watch = { uri, scope, members: new Set() });
      const refusal = this.#guarded(uri, () => this.#start(fresh));
      if (refusal !== undefined) throw refuse(refusal);
      this.#watches.set(keyOf(uri, scope), watch);
    }
    watch.members.add(member);
    if (!member.remote) for (const relay of this.relays) relay.subscriptionsChanged();
    return watch;
  }

  /** A watch counts against its earliest subscriber, so joining one is free. */
  #heldBy({ id }: Caller) {
    return [...this.#watches.values()].filter(({ members: [first] }) => first?.caller.id === id)
      .length;
  }

  #unsubscribe(member: Member, watch: Watch) {
    if (!watch.members.delete(member) || watch.members.size > 0) return;
    this.#watches.delete(keyOf(watch.uri, watch.scope));
    this.#stop(watch);
  }

  #start(watch: Watch) {
    const { uri, scope } = watch;
    const { entry, variables = {} } = this.catalog().inScope(scope).find('resource', uri) ?? {};
    watch.entry = entry;
    if (entry?.kind !== 'resource') return;
    watch.stop = entry.watch?.(uri, () => this.#tell(watch), variables);
  }

  #stop(watch: Watch) {
    this.#guarded(watch.uri, () => watch.stop?.());
    watch.stop = undefined;
  }

  /** If the plugin's code fails, gives what a subscriber may learn of that. */
  #guarded(uri: string, pluginCode: () => void) {
    try {
      pluginCode();
      return undefined;
    } catch (error) {
      this.log.error('Watching a resource failed', { uri, error });
      if (isToolError(error)) return this.secrets.redact(error.message);
      return "This resource cannot be watched. The server's log has the cause.";
    }
  }
}
