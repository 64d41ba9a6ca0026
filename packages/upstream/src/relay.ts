import {
  type InputRequest,
  LOG_LEVEL_META_KEY,
  ProtocolError,
  SERVER_INFO_META_KEY,
} from '@modelcontextprotocol/server';
import { type Call, ToolError } from '@plugdeck/core';
import { type Secrets, isRecord } from '@plugdeck/core/host';
import { Flight } from './flight.ts';
import type { Link } from './link.ts';
import { envelope } from './requests.ts';
import type { Upstream } from './upstream.ts';
import { type Fields, WireError } from './wire/wire.ts';

/** One request for a server, in its own names. */
export interface Errand {
  method: string;
  params: Fields;
  headers?: Record<string, string>;
}

function capabilitiesOf(call: Call) {
  const flag = (offered: boolean) => (offered ? {} : undefined);
  const [form, url] = [flag(call.can('elicitation')), flag(call.can('elicitation.url'))];
  return {
    elicitation: (form ?? url) && { form, url },
    sampling: call.can('sampling')
      ? { tools: flag(call.can('sampling.tools')), context: flag(call.can('sampling.context')) }
      : undefined,
    roots: flag(call.can('roots')),
  };
}

function launch(upstream: Upstream, link: Link, { method, params, headers }: Errand, call: Call) {
  const flight = new Flight(link, call, upstream.switchboard);
  const _meta: Fields = { ...call.meta, ...(link.modern && envelope(link, capabilitiesOf(call))) };
  if (call.hears('progress')) _meta.progressToken = flight.id;
  if (link.modern && call.hears('log')) _meta[LOG_LEVEL_META_KEY] = 'debug';
  const all = Object.keys(_meta).length > 0 ? { ...params, _meta } : { ...params };
  if (link.modern && call.resumed) {
    const { state, answers: inputResponses } = call.resumed;
    Object.assign(all, {
      inputResponses,
      requestState: isRecord(state) ? state.theirs : undefined,
    });
  }
  const answer = flight.join(call);
  // A call that was cancelled while its server started has left the flight already.
  if (flight.call) link.start(method, all, flight, headers);
  return answer;
}

async function fly(upstream: Upstream, errand: Errand, call: Call) {
  const state = call.resumed?.state;
  if (isRecord(state) && typeof state.parked === 'number')
    return upstream.switchboard.resume(state.parked, call);
  try {
    return await launch(upstream, upstream.link ?? (await upstream.connected()), errand, call);
  } catch (error) {
    // Only a request that the server turned away at the door is sent again.
    if (!(error instanceof WireError && error.details.expired && error.details.unsent)) throw error;
    return launch(upstream, await upstream.connected(), errand, call);
  }
}

function explain({ name }: Upstream, error: unknown, secrets: Secrets) {
  if (error instanceof ProtocolError) {
    const data: unknown =
      error.data === undefined ? undefined : JSON.parse(secrets.redact(JSON.stringify(error.data)));
    return new ProtocolError(error.code, secrets.redact(error.message), data);
  }
  if (!(error instanceof WireError)) return error;
  const { unsent, status = 500, fix } = error.details;
  const next =
    unsent || status < 500
      ? `Nothing was run. ${fix ?? 'Try again later; "plugdeck doctor" shows more.'}`
      : 'The call may have run, and was not repeated.';
  return new ToolError(`The server "${name}" ${error.message}. ${next}`);
}

/** Sends a caller's request to a server, and returns its result without that hop's own fields. */
export async function relay(
  upstream: Upstream,
  errand: Errand,
  call: Call,
  secrets: Secrets,
): Promise<Fields> {
  let answer: Fields;
  try {
    answer = await fly(upstream, errand, call);
  } catch (error) {
    throw explain(upstream, error, secrets);
  }
  if (answer.resultType === undefined) return answer;
  const { resultType, _meta, ...result } = answer;
  if (resultType === 'input_required') {
    const requests = (result.inputRequests ?? {}) as Record<string, InputRequest>;
    throw call.suspend({ requests, state: { theirs: result.requestState } });
  }
  const { [SERVER_INFO_META_KEY]: _server, ...meta } = isRecord(_meta) ? _meta : {};
  return Object.keys(meta).length > 0 ? { ...result, _meta: meta } : result;
}
