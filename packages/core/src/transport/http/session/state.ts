import type { JSONRPCMessage, JSONRPCRequest } from '@modelcontextprotocol/server';
import * as z from 'zod';

const initialize = z.object({
  protocolVersion: z.string(),
  capabilities: z.record(z.string(), z.unknown()),
  clientInfo: z.object({ name: z.string(), version: z.string() }),
});

/** All that a client has set up in its session. */
export const stateSchema = z.object({
  initialize,
  logLevel: z.string().optional(),
  subscriptions: z.array(z.string()),
});

/** See `stateSchema`. */
export type SessionState = z.output<typeof stateSchema>;

/** The state after a request has had its answer: the same object, if that changed nothing. */
export function stateAfter(
  state: SessionState | undefined,
  { method, params }: JSONRPCRequest,
  answer: JSONRPCMessage | undefined,
): SessionState | undefined {
  if (!answer || !('result' in answer)) return state;
  if (method === 'initialize') {
    const { protocolVersion } = answer.result;
    return { initialize: initialize.parse({ ...params, protocolVersion }), subscriptions: [] };
  }
  if (!state) return undefined;
  if (method === 'logging/setLevel') return { ...state, logLevel: String(params?.level) };
  if (method !== 'resources/subscribe' && method !== 'resources/unsubscribe') return state;
  const uri = String(params?.uri);
  const others = state.subscriptions.filter((one) => one !== uri);
  return { ...state, subscriptions: method === 'resources/subscribe' ? [...others, uri] : others };
}

/** The requests that bring an initialized server to this state. */
export const requestsFor = ({ logLevel, subscriptions }: SessionState) => [
  ...(logLevel ? [{ method: 'logging/setLevel', params: { level: logLevel } }] : []),
  ...subscriptions.map((uri) => ({ method: 'resources/subscribe', params: { uri } })),
];

/** Nobody watched while the session had no process, so any of these may be true. */
export const changesFor = ({ subscriptions }: SessionState): JSONRPCMessage[] =>
  [
    ...['tools', 'prompts', 'resources'].map((list) => ({
      method: `notifications/${list}/list_changed`,
    })),
    ...subscriptions.map((uri) => ({ method: 'notifications/resources/updated', params: { uri } })),
  ].map((notification) => ({ jsonrpc: '2.0', ...notification }));
