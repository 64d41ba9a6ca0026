import {
  type JSONRPCMessage,
  type JSONRPCRequest,
  SERVER_INFO_META_KEY,
  SUBSCRIPTION_ID_META_KEY,
  type Server,
  type ServerEvent,
} from '@modelcontextprotocol/server';
import type { Kernel } from '../kernel/kernel.ts';
import type { Caller } from '../plugin/call.ts';
import type { Channel } from '../transport/channel.ts';

const FILTER_KEYS = {
  tools_list_changed: 'toolsListChanged',
  prompts_list_changed: 'promptsListChanged',
  resources_list_changed: 'resourcesListChanged',
} as const;

const notificationOf = (event: ServerEvent) =>
  event.kind === 'resource_updated'
    ? { method: 'notifications/resources/updated', params: { uri: event.uri } }
    : { method: `notifications/${event.kind.replace('_', '/')}` };

/** Whether a message opens a stream of changes, which lasts until either side ends it. */
export const isListen = ({ method }: { method?: unknown }) => method === 'subscriptions/listen';

/** The answer with which the server ends a listen stream. */
export const closingResult = ({ id }: JSONRPCRequest, { info }: Kernel): JSONRPCMessage => ({
  jsonrpc: '2.0',
  id,
  result: {
    resultType: 'complete',
    _meta: { [SUBSCRIPTION_ID_META_KEY]: id, [SERVER_INFO_META_KEY]: info },
  },
});

/** From 2026-07-28 on: changes go to `subscriptions/listen` requests, each with its own filter. */
export function serveListening(server: Server, channel: Channel, kernel: Kernel): void {
  server.setRequestHandler('subscriptions/listen', async ({ params }, { mcpReq }) => {
    const { caller, request } = channel.pendingOf(mcpReq.id);
    await (params.notifications.resourceSubscriptions?.length
      ? kernel.registry.filledFor(caller)
      : kernel.registry.filling);
    const _meta = { [SUBSCRIPTION_ID_META_KEY]: request.id };
    const notify = ({ method, params: fields }: { method: string; params?: object }) =>
      void mcpReq
        .notify({ method, params: { ...fields, _meta } })
        .catch((error: Error) => server.onerror?.(error));

    const wanted = params.notifications;
    const audience = kernel.audiences.join(caller, (event) => {
      if (event.kind === 'resource_updated' || wanted[FILTER_KEYS[event.kind]])
        notify(notificationOf(event));
    });
    // The acknowledgement names only the resources that the caller got.
    const uris = (wanted.resourceSubscriptions ?? []).filter((uri) => {
      try {
        audience.subscribe(uri);
        return true;
      } catch {
        return false;
      }
    });
    const lists = Object.values(FILTER_KEYS).filter((key) => wanted[key]);
    const notifications = {
      ...Object.fromEntries(lists.map((key) => [key, true])),
      ...(uris.length > 0 && { resourceSubscriptions: uris }),
    };
    notify({ method: 'notifications/subscriptions/acknowledged', params: { notifications } });
    if (lists.length + uris.length > 0)
      await new Promise<void>((resolve) => channel.onCancel(mcpReq.id, resolve));
    audience.close();
    return { _meta };
  });
}

/** Before 2026-07-28: a session hears of every list, and of the resources that it subscribes to. */
export function serveSubscribing(server: Server, caller: Caller, kernel: Kernel): void {
  const audience = kernel.audiences.join(caller, (event) => {
    if (server.getNegotiatedProtocolVersion() === undefined) return;
    server.notification(notificationOf(event)).catch((error: Error) => server.onerror?.(error));
  });
  for (const action of ['subscribe', 'unsubscribe'] as const) {
    server.setRequestHandler(`resources/${action}`, async ({ params }) => {
      await kernel.registry.filledFor(caller);
      audience[action](params.uri);
      return {};
    });
  }
  server.onclose = () => audience.close();
}
