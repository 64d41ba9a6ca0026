import type { ClientCapabilities, InputRequest, ServerContext } from '@modelcontextprotocol/server';
import type { Exchange } from '../call/exchange.js';
import type { Kernel } from '../kernel/kernel.js';
import type { Caller } from '../plugin/call.js';
import type { QuestionKind } from '../plugin/questions.js';
import { ToolError } from '../plugin/tool-error.js';
import { MODERN, SINCE, carries } from './revisions.js';

/** The other end of a request. */
export interface Peer {
  caller: Caller;
  revision: string;
  capabilities?: ClientCapabilities;
}

const KINDS: Record<InputRequest['method'], QuestionKind> = {
  'elicitation/create': 'elicitation',
  'sampling/createMessage': 'sampling',
  'roots/list': 'roots',
};

/** Whether a client answers this kind of question. Elicitation means forms. */
export function offers({ capabilities, revision }: Peer, kind: QuestionKind): boolean {
  if (kind !== 'elicitation') return capabilities?.[kind] !== undefined;
  const modes = revision >= SINCE.elicitation ? capabilities?.elicitation : undefined;
  return modes !== undefined && (modes.form !== undefined || modes.url === undefined);
}

/** An SDK request as the pipeline sees it. */
export function exchangeOf(
  kernel: Kernel,
  peer: Peer,
  { mcpReq }: ServerContext,
  answers?: Exchange['answers'],
): Exchange {
  const { progressToken, ...meta } = mcpReq._meta ?? {};
  const { caller, revision } = peer;
  const dropped = (error: unknown) => kernel.log.debug('A notification was dropped', { error });
  return {
    caller,
    meta,
    answers,
    can: (kind) => offers(peer, kind),
    onCancel(cancel) {
      if (mcpReq.signal.aborted) cancel();
      else mcpReq.signal.addEventListener('abort', cancel, { once: true });
    },
    progress(progress, total, message) {
      if (progressToken === undefined) return;
      const params = { progressToken, progress, total };
      if (message && revision >= SINCE.progressMessage) Object.assign(params, { message });
      mcpReq.notify({ method: 'notifications/progress', params }).catch(dropped);
    },
    log(level, data, logger) {
      const redacted: unknown = JSON.parse(JSON.stringify(data ?? null, kernel.secrets.replacer));
      mcpReq.log(level, redacted, logger).catch(dropped);
    },
    checkQuestion(request) {
      // From this revision on, the SDK answers with the protocol's own error for it.
      if (revision >= MODERN) return;
      const kind = KINDS[request.method];
      const declared = peer.capabilities?.[kind] !== undefined;
      if (!declared || (kind === 'elicitation' && revision < SINCE.elicitation)) {
        throw new ToolError(`This needs a client that offers ${kind}, and this one does not.`);
      }
      if (!carries(revision, request)) {
        throw new ToolError(`This asks a question that protocol ${revision} cannot carry.`);
      }
    },
  };
}
