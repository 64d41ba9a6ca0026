import type { InputRequest } from '@modelcontextprotocol/server';
import type { Call } from '../plugin/call.ts';
import type { Promotion } from '../tasks/promotion.ts';

/** What the protocol layer tells the pipeline about one request. */
export interface RequestContext extends Pick<Call, 'caller' | 'meta' | 'can' | 'resumed'> {
  /** Registers what to do when the client cancels or leaves. */
  onCancel(cancel: () => void): void;
  readonly progress?: Call['progress'];
  readonly log?: Call['log'];
  /** Present if the call may become a task. */
  readonly task?: Promotion;
  /** The client's answers so far, by key, not yet checked. */
  readonly answers?: Readonly<Record<string, unknown>>;
  /** Throws a `ToolError` if this client cannot be asked this. */
  checkQuestion?(request: InputRequest): void;
}
