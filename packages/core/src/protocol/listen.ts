import type { JSONRPCRequest } from '@modelcontextprotocol/server';
import type { Audience } from '../kernel/audiences.ts';
import { isRecord } from '../validation/json-schema.ts';

/**
 * The SDK answers `subscriptions/listen` by itself and would acknowledge any URI. This subscribes
 * first, and returns the request with only the URIs that the caller got.
 */
export function admitListen(request: JSONRPCRequest, audience: Audience): JSONRPCRequest {
  const filter = request.params?.notifications;
  if (!isRecord(filter) || !Array.isArray(filter.resourceSubscriptions)) return request;
  const resourceSubscriptions = filter.resourceSubscriptions.filter((uri: unknown) => {
    try {
      if (typeof uri === 'string') audience.subscribe(uri);
      return true;
    } catch {
      return false;
    }
  });
  const notifications = { ...filter, resourceSubscriptions };
  return { ...request, params: { ...request.params, notifications } };
}
