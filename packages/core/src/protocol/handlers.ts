import {
  CLIENT_CAPABILITIES_META_KEY,
  type CallToolResult,
  type ClientCapabilities,
  DEFAULT_NEGOTIATED_PROTOCOL_VERSION,
  type GetPromptResult,
  type ReadResourceResult,
  type Server,
  type ServerContext,
  isInputRequiredResult,
} from '@modelcontextprotocol/server';
import { Unanswered } from '../call/ask.ts';
import { complete, listMembers } from '../call/discovery.ts';
import { type Request, invoke } from '../call/pipeline.ts';
import { isExactNumber } from '../json/exact.ts';
import type { Kernel } from '../kernel/kernel.ts';
import type { Result } from '../plugin/deck.ts';
import type { Channel } from '../transport/channel.ts';
import { showsViews } from '../views/apps.ts';
import { pageOf } from './lists.ts';
import { type Peer, contextOf } from './request-context.ts';
import type { RequestStates } from './request-state.ts';
import { MODERN, resultFor } from './revisions.ts';
import type { CallAsTask } from './tasks.ts';

/** Makes an SDK server answer from the catalog, each request as the caller who sent it. */
export function serveCatalog(
  server: Server,
  channel: Channel,
  kernel: Kernel,
  states: RequestStates,
  callAsTask?: CallAsTask,
): void {
  const revision = () =>
    server.getNegotiatedProtocolVersion() ?? DEFAULT_NEGOTIATED_PROTOCOL_VERSION;

  function peerOf({ mcpReq }: ServerContext): Peer {
    const { caller, request } = channel.pendingOf(mcpReq.id);
    const envelope: Record<string, unknown> = mcpReq.envelope ?? {};
    const declared = envelope[CLIENT_CAPABILITIES_META_KEY] as ClientCapabilities | undefined;
    const capabilities = revision() >= MODERN ? declared : server.getClientCapabilities();
    const progressToken = request.params?._meta?.progressToken;
    const onCancel = (stop: () => void) => channel.onCancel(mcpReq.id, stop);
    return { caller, revision: revision(), capabilities, progressToken, onCancel };
  }

  async function run<Kind extends Result>(
    request: Request,
    sdk: ServerContext,
    project?: (result: CallToolResult) => CallToolResult,
  ) {
    const peer = peerOf(sdk);
    const given = await states.open(peer.caller, request, sdk);
    const context = contextOf(kernel, peer, sdk, given);
    const outcome = await ((project && callAsTask?.(request, context, sdk, project)) ??
      invoke(kernel, request, context));
    if (!(outcome instanceof Unanswered)) return resultFor(peer.revision, outcome) as Kind;
    // Before 2026-07-28 the request stays open while the client is asked, and can be cancelled.
    const abandon = outcome.round?.abandon;
    if (abandon && peer.revision < MODERN) context.onCancel(abandon);
    return states.ask(peer.caller, request, given.answers, outcome);
  }

  server.setRequestHandler('tools/call', async ({ params }, sdk) => {
    const { name: target, arguments: args = {} } = params;
    const { caller } = channel.pendingOf(sdk.mcpReq.id);
    const output = () => kernel.catalog.of(caller).tools.get(target)?.listed.outputSchema;
    const project = (result: CallToolResult) => server.projectCallToolResult(result, output());
    const result = await run<CallToolResult>({ kind: 'tool', target, args }, sdk, project);
    if (isInputRequiredResult(result) || result.resultType === 'task') return result;
    const data = result.structuredContent;
    // The SDK wraps what is no object for an older client, but takes an exact number for one.
    if (isExactNumber(data) && revision() < MODERN)
      return { ...result, structuredContent: { result: data } };
    return project(result);
  });
  server.setRequestHandler('prompts/get', ({ params: { name, arguments: args = {} } }, sdk) =>
    run<GetPromptResult>({ kind: 'prompt', target: name, args }, sdk),
  );
  server.setRequestHandler('resources/read', ({ params }, sdk) =>
    run<ReadResourceResult>({ kind: 'resource', target: params.uri, args: {} }, sdk),
  );
  server.setRequestHandler('completion/complete', ({ params }, sdk) =>
    complete(kernel, params, contextOf(kernel, peerOf(sdk), sdk)),
  );

  const listing = async (sdk: ServerContext) => {
    const { caller, capabilities } = peerOf(sdk);
    await kernel.registry.filledFor(caller);
    return kernel.listing(caller, showsViews(capabilities));
  };
  const page = <Item extends { name: string }>(all: readonly Item[], cursor?: string) =>
    pageOf(kernel, revision(), all, cursor);
  server.setRequestHandler('tools/list', async ({ params }, sdk) => {
    const { items, ...rest } = page((await listing(sdk)).tools, params?.cursor);
    return { tools: items, ...rest };
  });
  server.setRequestHandler('prompts/list', async ({ params }, sdk) => {
    const { items, ...rest } = page((await listing(sdk)).prompts, params?.cursor);
    return { prompts: items, ...rest };
  });
  server.setRequestHandler('resources/templates/list', async ({ params }, sdk) => {
    const { items, ...rest } = page((await listing(sdk)).resourceTemplates, params?.cursor);
    return { resourceTemplates: items, ...rest };
  });
  server.setRequestHandler('resources/list', async ({ params }, sdk) => {
    const { resources } = await listing(sdk);
    const members = await listMembers(kernel, contextOf(kernel, peerOf(sdk), sdk));
    const all = [...members, ...resources];
    const unique = [...new Map(all.map((resource) => [resource.uri, resource])).values()];
    const { items, ...rest } = page(unique, params?.cursor);
    return { resources: items, ...rest };
  });
}
