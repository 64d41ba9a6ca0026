// The direct route: the commonest 2026-07-28 requests, without the SDK's dispatch, which costs several
// times a small call. It takes only a request that the SDK's classifier accepted and that is plainly
// valid. Every protocol error, stream and question is the SDK's.
import {
  CLIENT_CAPABILITIES_META_KEY,
  CLIENT_INFO_META_KEY,
  type ClientCapabilities,
  type JSONRPCRequest,
  LOG_LEVEL_META_KEY,
  PROTOCOL_VERSION_META_KEY,
  SERVER_INFO_META_KEY,
} from '@modelcontextprotocol/server';
import { Unanswered } from '../call/ask.ts';
import type { Exchange } from '../call/exchange.ts';
import { invoke } from '../call/pipeline.ts';
import type { Kernel } from '../kernel/kernel.ts';
import type { Result } from '../plugin/deck.ts';
import { isRecord } from '../validation/json-schema.ts';
import { offers } from './exchange.ts';
import { MODERN } from './revisions.ts';

/** A request's run through the pipeline. */
export type Started = Promise<Result | Unanswered>;

/** What a transport does for a direct call. */
export interface DirectCall extends Pick<Exchange, 'caller' | 'onCancel'> {
  answer(result: Record<string, unknown>): void;
  /** Has the SDK finish what turned out not to be plain, without running the tool again. */
  handOver(started: Started): void | Promise<void>;
}

/** Whether a request asks for nothing but its result. Traces and the debug log need the SDK. */
export function isPlain({ debug, traced }: Kernel, { params }: JSONRPCRequest): boolean {
  const { _meta = {}, name: _name, arguments: _arguments, ...others } = params ?? {};
  const streams = 'progressToken' in _meta || LOG_LEVEL_META_KEY in _meta;
  const modern = _meta[PROTOCOL_VERSION_META_KEY] === MODERN;
  return modern && !streams && !debug && !traced && Object.keys(others).length === 0;
}

/** A result with the fields that 2026-07-28 puts on every one. */
export function stamped({ info }: Kernel, result: { _meta?: object }): Record<string, unknown> {
  // V8 is slow to add keys to a spread copy.
  const _meta = Object.assign({ [SERVER_INFO_META_KEY]: info }, result._meta);
  return Object.assign({}, result, { resultType: 'complete', _meta });
}

/** Runs a request that `isPlain`, or returns `undefined` if it is not a call of a known tool. */
export function callDirectly(
  kernel: Kernel,
  { method, params = {} }: JSONRPCRequest,
  direct: DirectCall,
): Promise<void> | undefined {
  const { _meta = {}, name, arguments: args = {} } = params;
  const { caller } = direct;
  if (method !== 'tools/call' || typeof name !== 'string') return undefined;
  if (kernel.catalog.visibleTo(caller).tools.get(name)?.mirrorsHeaders !== false) return undefined;
  if (!isRecord(args) || Object.hasOwn(args, '__proto__')) return undefined;

  const {
    [CLIENT_CAPABILITIES_META_KEY]: capabilities,
    [CLIENT_INFO_META_KEY]: _client,
    [PROTOCOL_VERSION_META_KEY]: _version,
    ...meta
  } = _meta;
  const peer = { caller, revision: MODERN, capabilities: capabilities as ClientCapabilities };
  const started = invoke(
    kernel,
    { kind: 'tool', target: name, args },
    { caller, meta, can: (kind) => offers(peer, kind), onCancel: direct.onCancel },
  );
  const handOver = () => direct.handOver(started);
  return started.then((outcome) => {
    if (outcome instanceof Unanswered) return handOver();
    const data = outcome.structuredContent;
    return data === undefined || isRecord(data)
      ? direct.answer(stamped(kernel, outcome))
      : handOver();
  }, handOver);
}
