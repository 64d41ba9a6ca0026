import {
  type ClientCapabilities,
  LOG_LEVEL_META_KEY,
  type ProgressToken,
  type ServerContext,
} from '@modelcontextprotocol/server';
import { requireCapability } from '../call/ask.ts';
import type { RequestContext } from '../call/request-context.ts';
import type { Kernel } from '../kernel/kernel.ts';
import type { Caller } from '../plugin/call.ts';
import type { QuestionKind } from '../plugin/questions.ts';
import { ToolError } from '../plugin/tool-error.ts';
import { showsViews } from '../views/apps.ts';
import { MODERN, SINCE, carries } from './revisions.ts';

/** The other end of a request. */
export interface Peer {
  caller: Caller;
  revision: string;
  capabilities?: ClientCapabilities;
  /** As the client wrote it. */
  progressToken?: ProgressToken;
  onCancel: RequestContext['onCancel'];
}

/** Whether a client answers this kind of question. Elicitation means forms. */
function offers({ capabilities, revision }: Peer, kind: QuestionKind): boolean {
  if (kind === 'apps') return showsViews(capabilities);
  if (kind === 'sampling' || kind === 'roots') return capabilities?.[kind] !== undefined;
  if (kind === 'sampling.tools') return capabilities?.sampling?.tools !== undefined;
  if (kind === 'sampling.context') return capabilities?.sampling?.context !== undefined;
  if (kind === 'elicitation.error') return revision < MODERN;
  const modes = revision >= SINCE.elicitation ? capabilities?.elicitation : undefined;
  if (kind === 'elicitation.url') return modes?.url !== undefined;
  return modes !== undefined && (modes.form !== undefined || modes.url === undefined);
}

/** A log message's data as JSON, without secrets or stacks. It never fails the call that logs it. */
export function loggable({ secrets }: Kernel, data: unknown): unknown {
  const replacer = (key: string, value: unknown) =>
    secrets.replacer(key, value instanceof Error ? value.message : value);
  try {
    return JSON.parse(JSON.stringify(data ?? null, replacer));
  } catch {
    return 'The data of this message is not JSON.';
  }
}

/** An SDK request as the pipeline sees it. */
export function contextOf(
  kernel: Kernel,
  peer: Peer,
  { mcpReq }: ServerContext,
  { answers, resumed }: Pick<RequestContext, 'answers' | 'resumed'> = {},
): RequestContext {
  const { progressToken: _standIn, ...meta } = mcpReq._meta ?? {};
  const { caller, revision, progressToken } = peer;
  const hearsLogs = revision < MODERN || LOG_LEVEL_META_KEY in (mcpReq.envelope ?? {});
  const dropped = (error: unknown) => kernel.log.debug('A notification was dropped', { error });
  const can = (kind: QuestionKind) => offers(peer, kind);
  return {
    caller,
    meta,
    answers,
    resumed,
    can,
    onCancel: peer.onCancel,
    // A copy that only replaces fields is several times as quick as one that adds any.
    task: undefined,
    progress:
      progressToken === undefined
        ? undefined
        : (progress, total, message) => {
            const params = { progressToken, progress, total };
            if (typeof message === 'string' && message && revision >= SINCE.progressMessage) {
              Object.assign(params, { message: kernel.secrets.redact(message) });
            }
            mcpReq.notify({ method: 'notifications/progress', params }).catch(dropped);
          },
    log: !hearsLogs
      ? undefined
      : (level, data, logger) => {
          mcpReq.log(level, loggable(kernel, data), logger).catch(dropped);
        },
    checkQuestion(request) {
      // From this revision on, the SDK answers with the protocol's own error for it.
      if (revision >= MODERN) return;
      requireCapability({ can }, request);
      if (!carries(revision, request)) {
        throw new ToolError(`This asks a question that protocol ${revision} cannot carry.`);
      }
    },
  };
}
