import { homedir } from 'node:os';
import { resolve } from 'node:path';
import type { Catalog } from '../catalog/catalog.ts';
import type { Entry } from '../catalog/entry.ts';
import { Registry } from '../catalog/registry.ts';
import type { Call, Caller } from '../plugin/call.ts';
import type {
  CallRecord,
  Finding,
  Listing,
  Logger,
  Middleware,
  ServerFacts,
} from '../plugin/deck.ts';
import { listTools } from '../views/listing.ts';
import { Audiences } from './audiences.ts';
import { HandleStore } from './handles.ts';
import { type Limits, limitsSchema } from './limits.ts';
import { type LogOptions, createLogger } from './logger.ts';
import { Secrets } from './secrets.ts';

/** What a kernel is built from. */
export interface KernelOptions {
  name: string;
  version: string;
  /** Told to every client's model. */
  instructions?: string;
  limits?: Partial<Limits>;
  env?: Record<string, string | undefined>;
  /** Where relative paths in settings start. Default: the working directory. */
  folder?: string;
  log?: LogOptions;
  /** Secrets known already, from reading the config. */
  secrets?: Secrets;
  /** Whether the program registers an OpenTelemetry SDK, so that requests get spans. */
  traced?: boolean;
}

/** A running plugin. */
export interface LoadedPlugin {
  readonly name: string;
  /** Runs its health checks. One that throws or hangs is a failed finding. */
  check(): Promise<Finding[]>;
  /** Removes its entries at once, then waits for `after`, and runs its `onClose` functions. */
  unload(after?: Promise<unknown>): Promise<void>;
}

/** Everyone who is not authenticated. */
export const ANONYMOUS: Caller = { id: 'anonymous' };

/** The caller who started this process. */
export const LOCAL_CALLER: Caller = { ...ANONYMOUS, local: true };

/** What a call is told when the server stops under it. */
export const SHUT_DOWN = 'The server shut down before this call finished.';

/** The state that all transports and plugins of one server share. */
export class Kernel {
  readonly info: { name: string; version: string };
  readonly limits: Limits;
  readonly env: Record<string, string | undefined>;
  readonly folder: string;
  readonly secrets: Secrets;
  readonly log: Logger;
  /** Whether `MCP_DEBUG` asks for every message to be logged. */
  readonly debug: boolean;
  readonly traced: boolean;
  readonly handles: HandleStore;
  readonly audiences: Audiences;
  readonly registry = new Registry((before) => this.audiences.catalogChanged(before));
  readonly plugins = new Set<LoadedPlugin>();
  readonly middleware = new Set<Middleware>();
  readonly callListeners = new Set<(record: CallRecord) => void>();
  /** Each gives a part of what a caller's model is told when it connects. */
  readonly instructions = new Set<(caller: Caller) => string | undefined>();
  /** The clients on stdio: one, or none. */
  readonly stdioClients = new Set<Pick<Call, 'caller' | 'log'>>();
  /** The calls in progress. */
  readonly running = new Set<{ cancel(message: string): void }>();
  readonly #logOptions: LogOptions;

  constructor(options: KernelOptions) {
    this.info = { name: options.name, version: options.version };
    this.instructions.add(() => options.instructions);
    this.traced = options.traced ?? false;
    this.limits = limitsSchema.parse(options.limits ?? {}, { jitless: true });
    this.env = options.env ?? process.env;
    this.folder = options.folder ?? process.cwd();
    this.secrets = options.secrets ?? new Secrets();
    this.debug = /^(?:true|1)$/i.test(this.env.MCP_DEBUG ?? '');
    this.#logOptions = { ...options.log, ...(this.debug && { level: 'debug' }) };
    this.log = createLogger(this.secrets, this.#logOptions);
    this.handles = new HandleStore(this.limits);
    this.audiences = new Audiences(
      () => this.catalog,
      this.limits.subscriptions,
      this.log,
      this.secrets,
    );
  }

  get catalog(): Catalog {
    return this.registry.catalog;
  }

  /** Over stdio, the one client. A log message that belongs to no call can only be meant for it. */
  get soleClient(): Pick<Call, 'caller' | 'log'> | undefined {
    return this.stdioClients.values().next().value;
  }

  instructionsFor(caller: Caller): string | undefined {
    const parts = [...this.instructions].map((part) => part(caller)).filter(Boolean);
    return parts.join('\n\n') || undefined;
  }

  /** Makes a configured path absolute: from the config's folder, with `~` as home. */
  resolvePath(path: string): string {
    return resolve(this.folder, path.replace(/^~(?=$|[/\\])/, homedir));
  }

  logFor(plugin: string): Logger {
    return createLogger(this.secrets, this.#logOptions, { plugin });
  }

  /** Logs a protocol message when debugging. */
  trace(direction: 'received' | 'sent', message: unknown): void {
    if (this.debug) this.log.debug(direction, { message });
  }

  /** `apps` says that the caller's client shows views. */
  listing(caller: Caller, apps = false): Listing {
    const view = this.catalog.visibleTo(caller);
    const { prompts, resources, templates } = view;
    const listed = <Item>(entries: Map<string, Entry & { listed: Item }>) =>
      [...entries.values()].filter((entry) => view.lists(entry)).map((entry) => entry.listed);
    return {
      tools: listTools(view, apps),
      prompts: listed(prompts),
      resources: listed(resources).filter((item) => 'uri' in item),
      resourceTemplates: listed(templates).filter((item) => 'uriTemplate' in item),
    };
  }

  facts(caller: Caller): ServerFacts {
    const plugins = new Set(this.catalog.visibleTo(caller).entries.map(({ plugin }) => plugin));
    return { ...this.info, plugins: [...plugins], limits: this.limits };
  }

  /** Ends the calls that still run, because the server stops. */
  stopCalls(): void {
    for (const call of this.running) call.cancel(SHUT_DOWN);
  }

  /** Stops the calls that still run, and unloads every plugin. */
  async close(): Promise<void> {
    this.stopCalls();
    await Promise.all([...this.plugins].map((plugin) => plugin.unload()));
    this.handles.clear();
  }
}
