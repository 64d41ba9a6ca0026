import {
  type JsonSchemaValidator,
  McpServer,
  type Server,
  type jsonSchemaValidator,
} from '@modelcontextprotocol/server';
import type { Kernel } from '../kernel/kernel.ts';
import type { Call, Caller } from '../plugin/call.ts';
import { Channel, type Send } from '../transport/channel.ts';
import { serveCatalog } from './handlers.ts';
import { loggable } from './request-context.ts';
import { RequestStates } from './request-state.ts';
import { MODERN } from './revisions.ts';
import { serveListening, serveSubscribing } from './subscriptions.ts';

const CAPABILITIES = {
  tools: { listChanged: true },
  prompts: { listChanged: true },
  resources: { listChanged: true, subscribe: true },
  completions: {},
  logging: {},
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

/** Makes the SDK servers through which a kernel's catalog is reached. They hold no tools. */
export class Binding {
  readonly kernel: Kernel;
  readonly #states: RequestStates;
  #stateless?: Channel;

  /** Replicas share `stateKey`, which signs request state. */
  constructor(kernel: Kernel, stateKey?: () => string) {
    this.kernel = kernel;
    this.#states = new RequestStates(kernel, stateKey);
  }

  /** A 2026-07-28 request says all there is to know about its client, so one server takes them all. */
  get statelessChannel(): Channel {
    if (this.#stateless) return this.#stateless;
    const channel = (this.#stateless = new Channel());
    this.#connect(channel, { supportedProtocolVersions: [MODERN] }, (server) => {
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
    options: ConstructorParameters<typeof McpServer>[1],
    addHandlers: (server: Server) => void,
  ): Server {
    const { kernel } = this;
    const mcp = new McpServer(kernel.info, {
      ...options,
      jsonSchemaValidator: ACCEPT_ALL,
      openTelemetry: kernel.traced,
      inputRequired: { roundTimeoutMs: kernel.limits.questionSeconds * 1000, maxRounds: ROUNDS },
    });
    const { server } = mcp;
    server.registerCapabilities(CAPABILITIES);
    server.onerror = (error) => kernel.log.debug('Protocol error', { error });
    serveCatalog(server, channel, kernel, this.#states);
    addHandlers(server);
    void mcp.connect(channel);
    return server;
  }
}
