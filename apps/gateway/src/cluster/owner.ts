import { type Arrival, isRecord, ownerOf, resumedCall } from '@plugdeck/core/host';

/** The replica that has a request's HTTP+SSE session. It ends with its stream, so it never moves. */
export function sseOwner({ request: { url = '' } }: Arrival): string | undefined {
  return url.startsWith('/message') ? /[?&]owner=([\da-f]{8})(?:&|$)/.exec(url)?.[1] : undefined;
}

/** In a session, the replica that put the question that a request answers, or has the stream that it resumes. */
export function callOwner({ request, body }: Arrival): string | undefined {
  const id = isRecord(body) && !('method' in body) ? body.id : resumedCall(request);
  return typeof id === 'string' ? ownerOf(id) : undefined;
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
