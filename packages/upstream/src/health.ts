import { setTimeout as delay } from 'node:timers/promises';
import { ProtocolError, ProtocolErrorCode } from '@modelcontextprotocol/server';
import type { Finding } from '@plugdeck/core';
import { checkViews } from './pins.ts';
import type { Registrations } from './registrations.ts';
import { request } from './requests.ts';
import { UpstreamError } from './transport/transport.ts';
import type { Failure, Upstream } from './upstream.ts';

// Together they stay under the kernel's deadline for a check, which would hide the server's stderr.
const START_MS = 8000;
const ANSWER_MS = 5000;
const WHOLE_MS = 14_000;

const describe = ({ message, stderr }: Failure) =>
  stderr ? `${message}\nThe end of its stderr:\n${stderr}` : message;

/** Asks for its tools, which every server answers: 2026-07-28 has no `ping`, and some ignore it. */
async function probe(upstream: Upstream, signal: AbortSignal): Promise<Failure | undefined> {
  const ask = async () => {
    if (!upstream.connection) await upstream.connect();
    if (!upstream.connection) return;
    await upstream.use((connection) =>
      request(connection, 'tools/list').catch((error: unknown) => {
        if (!(error instanceof ProtocolError)) throw error;
        if (error.code !== ProtocolErrorCode.MethodNotFound)
          throw new UpstreamError(`refused tools/list: ${error.message}`);
      }),
    );
  };
  const fix = 'It is frozen or busy. If this lasts, restart it.';
  const late = new UpstreamError(`did not answer within ${ANSWER_MS / 1000} s`, { fix });
  const error = await Promise.race([
    ask().catch((failure: unknown) => failure),
    delay(ANSWER_MS, late, { signal }),
  ]);
  if (!upstream.connection) return upstream.lastError;
  return error instanceof UpstreamError ? upstream.recordFailure(error) : undefined;
}

/** How a server is doing now, for `plugdeck doctor` and the console. */
export async function checkHealth(
  registrations: Registrations,
  signal: AbortSignal,
): Promise<Finding[]> {
  const { upstream } = registrations;
  const deadline = performance.now() + WHOLE_MS;
  await Promise.race([upstream.started, delay(START_MS, undefined, { signal })]);
  const failure: Failure | undefined =
    upstream.state === 'starting'
      ? { message: 'It has not answered yet.', at: Date.now(), stderr: upstream.stderr }
      : await probe(upstream, signal);
  const { connection, lastError, lists } = upstream;
  if (failure || !connection) {
    return [
      { ok: false, message: failure ? describe(failure) : 'It was stopped.', fix: failure?.fix },
    ];
  }
  const ready = `Ready, with ${registrations.tools.length} tools, on protocol ${connection.revision}.`;
  const late = [{ ok: false, message: 'Its views could not be read in time.' }];
  const left = Math.max(0, deadline - performance.now());
  const views = await Promise.race([checkViews(registrations), delay(left, late, { signal })]);
  return [
    { ok: true, message: lastError ? `${ready} Earlier: ${lastError.message}` : ready },
    ...lists.warnings.map((message) => ({ ok: false, message: upstream.redact(message) })),
    ...registrations.notes,
    ...views,
  ];
}
