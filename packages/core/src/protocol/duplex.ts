import {
  type JSONRPCMessage,
  type JSONRPCRequest,
  type McpServer,
  PROTOCOL_VERSION_META_KEY,
  type Transport,
  UnsupportedProtocolVersionError,
} from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import type { Audience } from '../kernel/audiences.ts';
import type { Caller } from '../plugin/call.ts';
import type { Binding } from './binding.ts';
import { DirectCalls } from './duplex-direct.ts';
import { loggable } from './exchange.ts';
import { admitListen } from './listen.ts';
import { notificationOf } from './notifications.ts';
import { MODERN } from './revisions.ts';

// The SDK refuses more than this many on one connection.
const LISTENS = 1024;

/** Serves one caller on a two-way channel, in whichever revision its first message speaks. */
export function serveDuplex(binding: Binding, caller: Caller, transport: Transport) {
  const { kernel } = binding;
  const listens = new Map<unknown, Audience>();
  const direct = new DirectCalls(kernel, caller, transport);
  let current: McpServer | undefined;
  // The SDK settles the revision at the first request that is not a probe.
  let settled = false;

  const handle = serveStdio(() => (current = binding.connection(caller, direct)), {
    transport,
    onerror: (error) => kernel.log.debug('Protocol error', { error }),
  });

  kernel.soleClient = {
    caller,
    log(level, data, logger) {
      // From 2026-07-28 on, a log message can only be part of a request.
      if ((current?.server.getNegotiatedProtocolVersion() ?? MODERN) >= MODERN) return;
      const params = { level, logger, data: loggable(kernel, data) };
      current?.server.sendLoggingMessage(params).catch(() => {});
    },
  };

  const release = (id: unknown) => {
    listens.get(id)?.close();
    listens.delete(id);
  };
  const listen = async (request: JSONRPCRequest, toSdk: (admitted: JSONRPCRequest) => void) => {
    const { id } = request;
    release(id);
    const audience = kernel.audiences.join(caller, (event) => {
      // The SDK copies a notification to each listener that wants it, so only the first sends it.
      if (event.kind !== 'resource_updated') return;
      if ([...listens.values()].find((other) => other.has(event.uri)) !== audience) return;
      current?.server.notification(notificationOf(event)).catch(() => release(id));
    });
    listens.set(id, audience);
    if (kernel.registry.filling) await kernel.registry.filling;
    if (listens.get(id) === audience) toSdk(admitListen(request, audience));
  };

  // A listen request that the SDK refuses must not keep its resources watched.
  const send = transport.send.bind(transport);
  transport.send = (message, options) => {
    if ('error' in message) release(message.id);
    return send(message, options);
  };

  const { onmessage, onclose } = transport;
  transport.onmessage = (message, extra) => {
    const toSdk = (admitted: JSONRPCMessage = message) => onmessage?.(admitted, extra);
    if (!('method' in message)) return toSdk();
    if (message.method === 'notifications/cancelled') {
      release(message.params?.requestId);
      direct.cancel(message.params?.requestId);
    }
    if (!('id' in message)) return toSdk();
    if (current?.server.getNegotiatedProtocolVersion() === MODERN) {
      if (settled && direct.take(message, toSdk)) return undefined;
      const error = versionError(message);
      if (error) return void send({ jsonrpc: '2.0', id: message.id, error });
      settled ||= message.method !== 'server/discover';
    }
    if (message.method !== 'subscriptions/listen' || listens.size >= LISTENS) return toSdk();
    return void listen(message, toSdk);
  };
  transport.onclose = () => {
    for (const id of listens.keys()) release(id);
    direct.close();
    onclose?.();
  };
  return handle;
}

// Each request names its revision, but the SDK looks only at the first on a connection.
function versionError({ params }: JSONRPCRequest) {
  const requested = params?._meta?.[PROTOCOL_VERSION_META_KEY];
  if (typeof requested !== 'string' || requested === MODERN) return undefined;
  const error = new UnsupportedProtocolVersionError({ supported: [MODERN], requested });
  return { code: error.code, message: error.message, data: error.data };
}
