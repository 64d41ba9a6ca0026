import { type Arrival, MODERN, isRecord, ownerOf } from '@plugdeck/core/host';

/** The replica that a request's session lives on. */
export function sessionOwner({ request: { url = '', headers } }: Arrival): string | undefined {
  if (url.startsWith('/message')) return /[?&]owner=([\da-f]{8})(?:&|$)/.exec(url)?.[1];
  const { 'mcp-session-id': session, 'mcp-protocol-version': version = '' } = headers;
  return typeof session === 'string' && version < MODERN ? ownerOf(session) : undefined;
}

// A model may wrap a handle in a URI, in spaces, or in arguments sent as a JSON string.
function ownerIn(value: unknown): string | undefined {
  if (typeof value === 'string') {
    for (let at = value.indexOf('pd_'); at >= 0; at = value.indexOf('pd_', at + 1)) {
      const owner = ownerOf(value.slice(at, at + 64));
      if (owner) return owner;
    }
  } else if (typeof value === 'object' && value !== null) {
    for (const child of Object.values(value)) {
      const owner = ownerIn(child);
      if (owner) return owner;
    }
  }
  return undefined;
}

/** The replica that keeps the open question, task or handle that a request comes back for. */
export function handleOwner({ body }: Pick<Arrival, 'body'>): string | undefined {
  if (!isRecord(body) || !isRecord(body.params)) return undefined;
  const { requestState, cursor, uri, taskId, arguments: args } = body.params;
  return ownerIn([requestState, cursor, uri, taskId, args]);
}
