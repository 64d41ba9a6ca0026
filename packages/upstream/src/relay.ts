import {
  type InputRequest,
  LOG_LEVEL_META_KEY,
  SERVER_INFO_META_KEY,
} from '@modelcontextprotocol/server';
import type { Call } from '@plugdeck/core';
import { APPS, type Secrets, isRecord } from '@plugdeck/core/host';
import { explain, linksOpened, wasAskedToOpen } from './failures.ts';
import { PendingCall } from './pending-call.ts';
import type { Connection } from './connection.ts';
import { envelope } from './requests.ts';
import { TAKES_TASKS, followTask, resumeTask } from './tasks/extension.ts';
import { awaitResult, withoutRelatedTask } from './tasks/legacy.ts';
import { inTurn } from './turns.ts';
import type { Upstream } from './upstream.ts';
import { type Fields, UpstreamError } from './transport/transport.ts';

const MAX_BLOCKS = 10_000;

/** One request for a server, in its own names. */
export interface RelayedRequest {
  method: string;
  params: Fields;
  headers?: Record<string, string>;
}

function capabilitiesOf(call: Call, { settings }: Upstream) {
  const flag = (offered: boolean) => (offered ? {} : undefined);
  const [form, url] = [flag(call.can('elicitation')), flag(call.can('elicitation.url'))];
  return {
    elicitation: (form ?? url) && { form, url },
    sampling: call.can('sampling')
      ? { tools: flag(call.can('sampling.tools')), context: flag(call.can('sampling.context')) }
      : undefined,
    roots: flag(call.can('roots')),
    extensions: {
      ...((settings.pollTasks !== false || call.hears('task')) && TAKES_TASKS),
      ...(call.can('apps') && APPS),
    },
  };
}

function start(
  upstream: Upstream,
  connection: Connection,
  { method, params, headers }: RelayedRequest,
  call: Call,
) {
  const pending = new PendingCall(connection, call, upstream.router);
  const _meta: Fields = {
    ...call.meta,
    ...(connection.modern && envelope(connection, capabilitiesOf(call, upstream))),
  };
  if (call.hears('progress')) _meta.progressToken = pending.id;
  if (connection.modern && call.hears('log')) _meta[LOG_LEVEL_META_KEY] = 'debug';
  const all = Object.keys(_meta).length > 0 ? { ...params, _meta } : { ...params };
  if (connection.modern && call.resumed && !wasAskedToOpen(call)) {
    const { state, answers: inputResponses } = call.resumed;
    Object.assign(all, {
      inputResponses,
      requestState: isRecord(state) ? state.theirs : undefined,
    });
  }
  const answer = pending.join(call);
  // A call that was cancelled while its server started has settled already, and is not sent.
  if (pending.call) connection.start(method, all, pending, headers);
  if (!params.task) return answer;
  return answer.then((first) => {
    const { task } = first;
    if (!isRecord(task) || typeof task.taskId !== 'string') return first;
    const next = new PendingCall(connection, call, upstream.router);
    next.task = { id: task.taskId, progressToken: pending.id };
    return awaitResult(next, call, task);
  });
}

function deliver(upstream: Upstream, request: RelayedRequest, call: Call) {
  const state = call.resumed?.state;
  if (isRecord(state) && typeof state.parked === 'number')
    return upstream.router.resume(state.parked, call);
  const send = (connection: Connection) => start(upstream, connection, request, call);
  const { queue } = upstream;
  const sent = () => (queue ? inTurn(queue, upstream, call, send) : upstream.use(send));
  return wasAskedToOpen(call) ? linksOpened(upstream, call).then(sent) : sent();
}

/** Sends a caller's request to a server, and returns its result without that hop's own fields. */
export async function relay(
  upstream: Upstream,
  request: RelayedRequest,
  call: Call,
  secrets: Secrets,
): Promise<Fields> {
  let answer: Fields;
  try {
    answer = await (resumeTask(upstream, call) ?? deliver(upstream, request, call));
    if (answer.resultType === 'task') answer = await followTask(upstream, call, answer);
  } catch (error) {
    throw explain(upstream, error, call, secrets);
  }
  // Each block is checked against the protocol's schemas, which takes some microseconds.
  const blocks = answer.content ?? answer.contents ?? answer.messages;
  if (Array.isArray(blocks) && blocks.length > MAX_BLOCKS) {
    const error = new UpstreamError(`sent a result of over ${MAX_BLOCKS} blocks. Ask for less`);
    throw explain(upstream, error, call, secrets);
  }
  if (answer.resultType === undefined) return withoutRelatedTask(answer);
  const { resultType, _meta, ...result } = answer;
  if (resultType === 'input_required') {
    const requests = (result.inputRequests ?? {}) as Record<string, InputRequest>;
    throw call.suspend({ requests, state: { theirs: result.requestState } });
  }
  const { [SERVER_INFO_META_KEY]: _server, ...meta } = isRecord(_meta) ? _meta : {};
  return Object.keys(meta).length > 0 ? { ...result, _meta: meta } : result;
}
