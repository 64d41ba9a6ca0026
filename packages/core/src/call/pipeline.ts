import { setImmediate } from 'node:timers/promises';
import { ProtocolError } from '@modelcontextprotocol/server';
import type { Entry } from '../catalog/entry.ts';
import { textResult } from '../catalog/tool-result.ts';
import { withDigits, withDoubles } from '../json/exact.ts';
import type { Kernel } from '../kernel/kernel.ts';
import type { EntryInfo } from '../plugin/call.ts';
import type { CallRecord, Invocation, Result } from '../plugin/deck.ts';
import { ToolError } from '../plugin/tool-error.ts';
import { isRecord } from '../validation/json-schema.ts';
import { withoutClientKeys } from '../validation/unknown-keys.ts';
import { isFor } from '../views/apps.ts';
import { Unanswered } from './ask.ts';
import type { RequestContext } from './request-context.ts';
import { disclose, notFound } from './failure.ts';
import { RunningCall, Stopped } from './running-call.ts';

const LARGE_BYTES = 256 * 1024;

/** A tool call, a resource read or a prompt request. */
export interface Request {
  kind: EntryInfo['kind'];
  /** A name, or a resource's URI. */
  target: string;
  args: Record<string, unknown>;
}

/**
 * The way of every request: visible to this caller? → middleware → validate → run → shape → bound,
 * all under one deadline. It rejects only with a `ProtocolError` that the caller may read.
 */
export async function invoke(
  kernel: Kernel,
  { kind, target, args }: Request,
  context: RequestContext,
): Promise<Result | Unanswered> {
  const { caller } = context;
  const { limits, running } = kernel;
  const filling = kernel.registry.filledToServe(caller, kind, target);
  if (filling) await filling;
  if (kernel.registry.swapping) await kernel.registry.swapping;
  const started = performance.now();
  const catalog = kernel.catalog.of(caller);
  const { entry, variables } = catalog.find(kind, target) ?? {};
  const record = (outcome: CallRecord['outcome']) =>
    report(kernel, { kind, target, args, entry, caller, outcome, ms: performance.now() - started });

  const needsApps = entry?.kind === 'tool' && !isFor('model', entry.listed) && !context.can('apps');
  if (!entry || needsApps || !catalog.allows(caller, entry, target)) {
    record(entry ? 'denied' : 'unknown');
    throw notFound(kernel, caller, kind, target);
  }

  if (entry.kind === 'tool') args = withoutClientKeys(args, entry.listed.inputSchema);
  const other = entry.kind === 'tool' ? entry.redirect?.(args, caller) : undefined;
  if (other) return invoke(kernel, { kind, target: other.name, args: other.args }, context);

  const call = new RunningCall(context);
  // Middleware compares numbers, so it gets doubles. The entry decides what to do about lost digits.
  const doubles = withDoubles(args);
  const invocation: Invocation = { entry, target, args: variables ?? doubles, call };
  let reached = false;
  const failure = () => (!reached ? 'refused' : userSaidNo(context) ? 'cancelled' : 'error');
  try {
    if (running.size >= limits.concurrentCalls) {
      throw new ToolError('The server is busy (limits.concurrentCalls). Try again in 1 s.');
    }
    running.add(call);
    const work = () =>
      throughMiddleware(kernel, invocation, () => {
        reached = true;
        const given = doubles === args ? invocation.args : withDigits(invocation.args, args);
        return entry.run(given, call, target);
      });
    const result = await call.run(entry.timeoutMs ?? limits.callSeconds * 1000, work, entry);
    // Reading a large result and writing it each take long, so other callers get a turn between.
    if (boundedSize(result, limits.resultBytes) > LARGE_BYTES) await setImmediate();
    record(result.isError === true ? failure() : 'ok');
    return result;
  } catch (error) {
    if (error instanceof Unanswered) {
      record('asked');
      return error;
    }
    record(error instanceof Stopped ? error.outcome : failure());
    return fail(kernel, entry, error instanceof Stopped ? withAdvice(error, entry) : error);
  } finally {
    running.delete(call);
  }
}

const userSaidNo = ({ answers = {} }: RequestContext) =>
  Object.values(answers).some(
    (answer) => isRecord(answer) && (answer.action === 'decline' || answer.action === 'cancel'),
  );

// Stopping is only asked of a handler or an upstream, which may have done the work all the same.
function withAdvice({ message, outcome }: Stopped, { effect }: Entry) {
  if (effect !== 'read')
    return new ToolError(`${message} It may have taken effect: check before you repeat it.`);
  return new ToolError(outcome === 'timeout' ? `${message} Ask for less at once.` : message);
}

function throughMiddleware(kernel: Kernel, invocation: Invocation, run: () => Promise<Result>) {
  if (kernel.middleware.size === 0) return run();
  const chain = [...kernel.middleware];
  const step = async (index: number): Promise<Result> => {
    const middleware = chain[index];
    if (!middleware) return run();
    let called = false;
    return middleware(invocation, async () => {
      if (called) throw new Error('Middleware called next() twice. A call runs only once.');
      called = true;
      return step(index + 1);
    });
  };
  return step(0);
}

function boundedSize(result: Result, limit: number) {
  const parts = isRecord(result) && (result.content ?? result.contents ?? result.messages);
  if (!Array.isArray(parts)) throw new TypeError('Middleware must return next(), or a result.');
  // Text and data often hold the same answer, so each has the whole limit.
  const size = Math.max(sizeOf(parts), sizeOf(result.structuredContent), sizeOf(result._meta));
  if (size <= limit) return size;
  throw new ToolError(`The result is over ${limit} bytes (limits.resultBytes). Ask for less.`);
}

function sizeOf(value: unknown): number {
  if (typeof value === 'string') return Buffer.byteLength(value);
  // Middleware may have added it, after the entry's own check. No transport could write the answer.
  if (typeof value === 'bigint')
    throw new TypeError('The result holds a bigint, which JSON cannot.');
  if (typeof value !== 'object' || value === null) return 0;
  if ('toJSON' in value && typeof value.toJSON === 'function') return sizeOf(value.toJSON());
  let size = 0;
  for (const child of Array.isArray(value) ? value : Object.values(value)) size += sizeOf(child);
  return size;
}

// A model reads a tool's failure and can act on it; the other kinds fail as protocol errors.
function fail(kernel: Kernel, entry: Entry, error: unknown): Result {
  const disclosed = disclose(kernel, entry, error);
  if (entry.kind !== 'tool' || error instanceof ProtocolError) throw disclosed;
  return { ...textResult(disclosed.message), isError: true };
}

function report(kernel: Kernel, record: CallRecord) {
  for (const listener of kernel.callListeners) {
    try {
      listener(record);
    } catch (error) {
      kernel.log.error('An onCall listener failed', { error });
    }
  }
}
