import { type EntryInfo, type Middleware, type Result, ToolError } from '@plugdeck/core';
import { profileOf } from './callers.ts';
import type { RateWindows } from './rate.ts';

// Only a tool's failure is a result, with room for a time that a program can read.
function refuse({ kind }: EntryInfo, reason: string, ms: number): Result {
  const text = `${reason} Nothing was run. Try again in ${Math.ceil(ms / 1000)} s.`;
  if (kind !== 'tool') throw new ToolError(text);
  const _meta = { 'plugdeck/retryAfterMs': Math.ceil(ms) };
  return { content: [{ type: 'text', text }], isError: true, _meta };
}

/** Holds each caller to its profile's limits. Nothing waits: a call runs or is refused. */
export function throttle(windows: RateWindows): Middleware {
  const running = new Map<string, number>();
  const count = (id: string, by: number) => {
    const now = (running.get(id) ?? 0) + by;
    if (now > 0) running.set(id, now);
    else running.delete(id);
  };
  return async ({ entry, call }, next) => {
    const settings = profileOf(call.caller)?.settings;
    if (!settings) return next();
    const { id } = call.caller;
    const { rateLimit, concurrentCalls } = settings;
    if ((running.get(id) ?? 0) >= concurrentCalls) {
      return refuse(entry, `You have ${concurrentCalls} calls running, which is your limit.`, 1000);
    }
    count(id, 1);
    try {
      const wait = rateLimit && (await windows.take(id, rateLimit));
      if (!rateLimit || !wait) return await next();
      const { calls, seconds } = rateLimit;
      return refuse(entry, `Your rate limit of ${calls} calls in ${seconds} s is used up.`, wait);
    } finally {
      count(id, -1);
    }
  };
}
