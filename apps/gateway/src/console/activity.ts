import type { ServerResponse } from 'node:http';
import type { Caller } from '@plugdeck/core';
import { HttpError, type Secrets, openEventStream, sendEvent } from '@plugdeck/core/host';
import { isAdmin } from '../access/index.ts';
import type { RecentCalls } from './recent-calls.ts';

const BATCH_MS = 250;
const STREAMS_PER_CALLER = 20;
const STREAMS = 1000;
const UNREAD_BYTES = 1024 * 1024;

/**
 * Streams the remembered calls, then new ones in batches. Each stream reads the history on a timer, so
 * a call costs the same however many people watch.
 */
export function activityStreams(recent: RecentCalls, secrets: Secrets) {
  const watchers = new Map<ServerResponse, string>();

  return (response: ServerResponse, caller: Caller): void => {
    const own = [...watchers.values()].filter((id) => id === caller.id);
    if (own.length >= STREAMS_PER_CALLER || watchers.size >= STREAMS) {
      throw new HttpError(429, 'Too many activity pages are open. Close some.');
    }
    let sent = 0;
    const send = (evenIfNone = false) => {
      const calls = recent
        .since(sent, isAdmin(caller) ? undefined : caller)
        .map((call) => ({ ...call, name: call.name && secrets.redact(call.name) }));
      sent = recent.count;
      if (evenIfNone || calls.length > 0) sendEvent(response, calls, UNREAD_BYTES);
    };
    openEventStream(response, UNREAD_BYTES);
    send(true);
    const timer = setInterval(send, BATCH_MS);
    watchers.set(response, caller.id);
    response.once('close', () => {
      clearInterval(timer);
      watchers.delete(response);
    });
  };
}
