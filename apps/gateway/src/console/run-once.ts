import { type Handles, type Middleware, ToolError } from '@plugdeck/core';
import type { RequestMeta } from './api.ts';

const ID: keyof RequestMeta = 'plugdeck/consoleRequest';
const LONGEST_ID = 64;

/**
 * Refuses a write that the page has sent before. When a reused connection breaks before the
 * answer begins, a browser sends the request again, and tells the page nothing.
 */
export const runOnce =
  (seen: Handles<true>): Middleware =>
  ({ entry, call }, next) => {
    const id = call.meta[ID];
    if (entry.effect === 'read' || typeof id !== 'string' || id.length > LONGEST_ID) return next();
    if (seen.get(call, id)) {
      throw new ToolError(
        'The connection broke before an answer came, and the call may have run. Check that before you run it again.',
      );
    }
    seen.put(call, true, 1, id);
    return next();
  };
