import type { ServerEvent } from '@modelcontextprotocol/server';

/** The notification that tells of a change. */
export function notificationOf(event: ServerEvent) {
  return event.kind === 'resource_updated'
    ? { method: 'notifications/resources/updated', params: { uri: event.uri } }
    : { method: `notifications/${event.kind.replace('_', '/')}` };
}
