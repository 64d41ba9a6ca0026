import { hash } from 'node:crypto';
import {
  type JsonSchemaValidator,
  McpServer,
  type McpServerOptions,
  type Server,
  type jsonSchemaValidator,
} from '@modelcontextprotocol/server';
import type { Kernel } from '../kernel/kernel.ts';
import type { Call, Caller } from '../plugin/call.ts';
import type { Storage } from '../storage/records.ts';
import { type CallerIdentity, type TaskOptions, Tasks } from '../tasks/tasks.ts';
import { Channel, type Send } from '../transport/channel.ts';
import { APPS } from '../views/apps.ts';
import { serveCatalog } from './handlers.ts';
import { loggable } from './request-context.ts';
import { RequestStates } from './request-state.ts';
import { MODERN } from './revisions.ts';
import { skillsExtension } from './skills.ts';
import { serveListening, serveSubscribing } from './subscriptions.ts';
import { type CallAsTask, bindTasks } from './tasks.ts';

const CAPABILITIES = {
  tools: { listChanged: true },
  prompts: { listChanged: true },
  resources: { listChanged: true, subscribe: true },
  completions: {},
  logging: {},
  extensions: APPS,
};

// Rounds of questions in one call of a client before 2026-07-28. Later clients count their own.
const ROUNDS = 100;

// The pipeline alone validates, so the SDK needs no validator of its own.
const ACCEPT_ALL: jsonSchemaValidator = {
  getValidator<Value>(): JsonSchemaValidator<Value> {
    return (input) => ({ valid: true, data: input as Value, errorMessage: undefined });
  },
};

/** The server of one client before 2026-07-28. Closing its channel ends it. */
export interface SessionServer {
  channel: Channel;
  /** Sends a log message that belongs to no request. */
  log: Call['log'];
}

/** What a binding needs so that its state can outlive its process. */
export interface BindingOptions {
  /** Signs request state. Replicas share it. */
  stateKey?: () => string;
  /** Without one, all state ends with the process. */
  storage?: Storage;
  /** Default: a caller is its id, and its rights never change. */
  identify?: (caller: Caller) => CallerIdentity;
  isAlive?: TaskOptions['isAlive'];
}

/** Makes the SDK servers through which a kernel's catalog is reached. They hold no tools. */
export class Binding {
  readonly kernel: Kernel;
  readonly storage?: Storage;
  readonly identify: (caller: Caller) => CallerIdentity;
  readonly tasks: Tasks;
  readonly #states: RequestStates;
  #stateless?: Channel;

  constructor(kernel: Kernel, { stateKey, storage, identify, isAlive }: BindingOptions = {}) {
    this.kernel = kernel;
    this.storage = storage;
    this.identify = (caller) => {
      const identity = identify?.(caller) ?? { owner: caller.id, rights: '' };
      // Whoever sends PLUGDECK_TOKEN has this id. A new token revokes what the old one had.
      if (caller.id !== 'token') return identity;
      return {
        ...identity,
        owner: hash('sha256', `${identity.owner} ${kernel.env.PLUGDECK_TOKEN}`),
      };
    };
    this.tasks = new Tasks(kernel, { identify: this.identify, storage, isAlive });
    this.#states = new RequestStates(kernel, stateKey);
  }

  /** A 2026-07-28 request says all there is to know about its client, so one server takes them all. */
  get statelessChannel(): Channel {
    if (this.#stateless) return this.#stateless;
    const channel = (this.#stateless = new Channel());
    const tasks = bindTasks(this.kernel, this.tasks, channel);
    const options = { supportedProtocolVersions: [MODERN], extensions: [tasks.extension] };
    this.#connect(channel, { ...options, callAsTask: tasks.call }, (server) => {
      serveListening(server, channel, this.kernel);
      server.use('server/discover', async (request, context, next) => {
        const instructions = this.kernel.instructionsFor(
          channel.pendingOf(context.mcpReq.id).caller,
        );
        return { ...(await next(request, context)), instructions };
      });
    });
    return channel;
  }

  /** A server for one session, which keeps its revision, capabilities and log level. */
  openSession(caller: Caller, session: { id?: string; send: Send }): SessionServer {
    const { kernel } = this;
    const channel = new Channel(session);
    const instructions = kernel.instructionsFor(caller);
    const server = this.#connect(channel, { instructions }, (one) =>
      serveSubscribing(one, caller, kernel),
    );
    return {
      channel,
      log(level, data, logger) {
        const params = { level, logger, data: loggable(kernel, data) };
        server
          .sendLoggingMessage(params, session.id)
          .catch((error: Error) => server.onerror?.(error));
      },
    };
  }

  #connect(
    channel: Channel,
    { callAsTask, ...options }: McpServerOptions & { callAsTask?: CallAsTask },
    addHandlers: (server: Server) => void,
  ): Server {
    const { kernel } = this;
    const mcp = new McpServer(kernel.info, {
      ...options,
      extensions: [skillsExtension(kernel, channel), ...(options.extensions ?? [])],
      jsonSchemaValidator: ACCEPT_ALL,
      openTelemetry: kernel.traced,
      inputRequired: { roundTimeoutMs: kernel.limits.questionSeconds * 1000, maxRounds: ROUNDS },
    });
    const { server } = mcp;
    server.registerCapabilities(CAPABILITIES);
    server.onerror = (error) => kernel.log.debug('Protocol error', { error });
    serveCatalog(server, channel, kernel, this.#states, callAsTask);
    addHandlers(server);
    void mcp.connect(channel);
    return server;
  }
}
