import {
  CLIENT_CAPABILITIES_META_KEY,
  type CallToolResult,
  type ClientCapabilities,
  DEFAULT_NEGOTIATED_PROTOCOL_VERSION,
  type GetPromptResult,
  type JsonSchemaValidator,
  McpServer,
  type ReadResourceResult,
  type RequestId,
  type ServerContext,
  fromJsonSchema,
  isInputRequiredResult,
  type jsonSchemaValidator,
} from '@modelcontextprotocol/server';
import { Unanswered } from '../call/ask.ts';
import { complete, listMembers } from '../call/discovery.ts';
import { type Request, invoke } from '../call/pipeline.ts';
import type { Kernel } from '../kernel/kernel.ts';
import type { Caller } from '../plugin/call.ts';
import type { Result } from '../plugin/deck.ts';
import type { Started } from './direct.ts';
import { type Peer, exchangeOf } from './exchange.ts';
import { pageOf } from './lists.ts';
import { notificationOf } from './notifications.ts';
import { RequestStates } from './request-state.ts';
import { MODERN, resultFor } from './revisions.ts';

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

/** What is known of the requests that a server is built for. */
export interface Foreknown {
  /** The tool that its one request calls. */
  tool?: string;
  /** A request's run through the pipeline, if the direct route began it. */
  started?: (id: RequestId) => Started | undefined;
}

/** A kernel's catalog behind the SDK's servers. They hold no tools, so they are cheap to build. */
export class Binding {
  readonly #states: RequestStates;
  readonly kernel: Kernel;

  /** Replicas share `stateKey`, which signs request state. */
  constructor(kernel: Kernel, stateKey?: () => string) {
    this.kernel = kernel;
    this.#states = new RequestStates(kernel, stateKey);
  }

  /** A server for one caller's request or connection. */
  server(caller: Caller, { tool, started }: Foreknown = {}): McpServer {
    const { kernel } = this;
    const mcp = new McpServer(kernel.info, {
      instructions: kernel.instructionsFor(caller),
      jsonSchemaValidator: ACCEPT_ALL,
      openTelemetry: kernel.traced,
      inputRequired: { roundTimeoutMs: kernel.limits.questionSeconds * 1000, maxRounds: ROUNDS },
    });
    // The SDK checks Mcp-Param-* headers only against a tool that is registered with it.
    const entry = tool ? kernel.catalog.visibleTo(caller).tools.get(tool) : undefined;
    if (entry?.mirrorsHeaders) {
      const inputSchema = fromJsonSchema(entry.listed.inputSchema as object, ACCEPT_ALL);
      mcp.registerTool(entry.name, { inputSchema }, () => ({ content: [] }));
    }
    const { server } = mcp;
    server.registerCapabilities(CAPABILITIES);
    server.onerror = (error) => kernel.log.debug('Protocol error', { error });

    const revision = () =>
      server.getNegotiatedProtocolVersion() ?? DEFAULT_NEGOTIATED_PROTOCOL_VERSION;
    const peerOf = ({ mcpReq }: ServerContext): Peer => {
      const envelope: Record<string, unknown> = mcpReq.envelope ?? {};
      const declared = envelope[CLIENT_CAPABILITIES_META_KEY] as ClientCapabilities | undefined;
      const capabilities = revision() >= MODERN ? declared : server.getClientCapabilities();
      return { caller, revision: revision(), capabilities };
    };
    const run = async <Kind extends Result>(request: Request, context: ServerContext) => {
      const given = await this.#states.open(caller, request, context);
      const exchange = exchangeOf(kernel, peerOf(context), context, given);
      const outcome = await (started?.(context.mcpReq.id) ?? invoke(kernel, request, exchange));
      if (!(outcome instanceof Unanswered)) return resultFor(revision(), outcome) as Kind;
      // Before 2026-07-28 the request stays open while the client is asked, and can be cancelled.
      const abandon = outcome.round?.abandon;
      if (abandon && revision() < MODERN) exchange.onCancel(abandon);
      return this.#states.ask(caller, request, given.answers, outcome);
    };

    server.setRequestHandler('tools/call', async ({ params }, context) => {
      const { name: target, arguments: args = {} } = params;
      const output = kernel.catalog.tools.get(target)?.listed.outputSchema;
      const result = await run<CallToolResult>({ kind: 'tool', target, args }, context);
      return isInputRequiredResult(result) ? result : server.projectCallToolResult(result, output);
    });
    server.setRequestHandler('prompts/get', ({ params: { name, arguments: args = {} } }, context) =>
      run<GetPromptResult>({ kind: 'prompt', target: name, args }, context),
    );
    server.setRequestHandler('resources/read', ({ params }, context) =>
      run<ReadResourceResult>({ kind: 'resource', target: params.uri, args: {} }, context),
    );
    server.setRequestHandler('completion/complete', ({ params }, context) =>
      complete(kernel, params, exchangeOf(kernel, peerOf(context), context)),
    );

    const listing = async () => {
      await kernel.registry.filling;
      return kernel.listing(caller);
    };
    const page = <Item extends { name: string }>(all: readonly Item[], cursor?: string) =>
      pageOf(kernel, revision(), all, cursor);
    server.setRequestHandler('tools/list', async ({ params }) => {
      const { items, ...rest } = page((await listing()).tools, params?.cursor);
      return { tools: items, ...rest };
    });
    server.setRequestHandler('prompts/list', async ({ params }) => {
      const { items, ...rest } = page((await listing()).prompts, params?.cursor);
      return { prompts: items, ...rest };
    });
    server.setRequestHandler('resources/templates/list', async ({ params }) => {
      const { items, ...rest } = page((await listing()).resourceTemplates, params?.cursor);
      return { resourceTemplates: items, ...rest };
    });
    server.setRequestHandler('resources/list', async ({ params }, context) => {
      const { resources } = await listing();
      const members = await listMembers(kernel, exchangeOf(kernel, peerOf(context), context));
      const all = [...members, ...resources];
      const unique = [...new Map(all.map((resource) => [resource.uri, resource])).values()];
      const { items, ...rest } = page(unique, params?.cursor);
      return { resources: items, ...rest };
    });
    return mcp;
  }

  /** A server for a lasting connection, which also hears of changes until it closes. */
  connection(caller: Caller, known?: Foreknown): McpServer {
    const mcp = this.server(caller, known);
    const { server } = mcp;
    const audience = this.kernel.audiences.join(caller, (event) => {
      if (server.getNegotiatedProtocolVersion() === undefined) return;
      server.notification(notificationOf(event)).catch((error: Error) => server.onerror?.(error));
    });
    server.setRequestHandler('resources/subscribe', async ({ params }) => {
      await this.kernel.registry.filling;
      audience.subscribe(params.uri);
      return {};
    });
    server.setRequestHandler('resources/unsubscribe', async ({ params }) => {
      await this.kernel.registry.filling;
      audience.unsubscribe(params.uri);
      return {};
    });
    server.onclose = () => audience.close();
    return mcp;
  }
}
