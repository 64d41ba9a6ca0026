import { setTimeout as delay } from 'node:timers/promises';
import {
  type InputRequest,
  ProtocolError,
  ProtocolErrorCode,
  inputRequired,
} from '@modelcontextprotocol/server';
import { type Call, ToolError, parseExactJson } from '@plugdeck/core';
import { type Secrets, isRecord } from '@plugdeck/core/host';
import * as z from 'zod';
import { MAY_HAVE_RUN, UpstreamError } from './transport/transport.ts';
import type { Upstream } from './upstream.ts';

const MAX_DATA_LENGTH = 100_000;
// Under the 60 s after which clients and the gateway give up a call by default.
const SIGN_IN_WAIT_MS = 45_000;
const POLL_MS = 250;

const linksSchema = z.object({
  elicitations: z
    .array(z.object({ url: z.url({ protocol: /^https?$/ }), message: z.string().default('') }))
    .min(1)
    .max(10),
});

/** Whether a call comes back from the question that `askToOpen` raised. */
export const wasAskedToOpen = ({ resumed }: Call) =>
  isRecord(resumed?.state) && resumed.state.askedToOpen === true;

/**
 * Rejects unless the user agreed to open every link. A client says so before its user has signed
 * in, so this waits a while for that. The call is then sent afresh.
 */
export async function linksOpened({ credentials }: Upstream, call: Call): Promise<void> {
  const { answers = {}, state } = call.resumed ?? {};
  if (isRecord(state) && state.opened) return;
  const given = Object.values(answers);
  if (given.length === 0 || !given.every((one) => isRecord(one) && one.action === 'accept'))
    throw new ToolError('The user did not open the link that this call needs. Nothing was run.');
  if (!isRecord(state) || !('replaces' in state)) return;
  for (const until = performance.now() + SIGN_IN_WAIT_MS; performance.now() < until;) {
    await credentials.token();
    if (credentials.signIn && credentials.signIn !== state.replaces) return;
    await delay(POLL_MS, undefined, { signal: call.signal });
  }
}

/** Has a request sent afresh, once its link has done its work. */
export const sendAgain = (call: Call): Error =>
  call.suspend({ requests: {}, state: { askedToOpen: true, opened: true } });

function askToSignIn({ name, credentials }: Upstream, url: string, call: Call): Error {
  const message = `Sign in to "${name}", so that Plugdeck can use it as you.`;
  return call.suspend({
    requests: { link_0: inputRequired.elicitUrl({ url, message }) },
    state: { askedToOpen: true, replaces: credentials.signIn ?? null },
  });
}

/** The error -32042, "open these links and call again", in the form that the client can take. */
function askToOpen(server: string, error: ProtocolError, call: Call): Error {
  const links = linksSchema.safeParse(error.data).data?.elicitations;
  if (!links) return new ToolError(`The server "${server}" wants a link opened, but gave none.`);
  // Asking twice would loop with a client that accepts before its user has finished.
  if (call.can('elicitation.url') && !call.can('elicitation.error') && !wasAskedToOpen(call)) {
    const requests: Record<string, InputRequest> = {};
    for (const [at, link] of links.entries())
      requests[`link_${at}`] = inputRequired.elicitUrl(link);
    return call.suspend({ requests, state: { askedToOpen: true } });
  }
  const list = links.map(({ message, url }) => `${message} ${url}`.trim()).join('\n');
  const text = `The server "${server}" needs the user to finish this in a browser. Then call again.\n${list}`;
  // Not a `ToolError`, whose redaction would take a token out of the link.
  return call.can('elicitation.error')
    ? new ProtocolError(error.code, text, error.data)
    : new ProtocolError(ProtocolErrorCode.InvalidRequest, text);
}

/** A failure of a relayed request, as its caller is told it. */
export function explain(upstream: Upstream, error: unknown, call: Call, secrets: Secrets): unknown {
  if (error instanceof ProtocolError) {
    if (error.code === ProtocolErrorCode.UrlElicitationRequired)
      return askToOpen(upstream.name, error, call);
    const fits = error.data !== undefined && JSON.stringify(error.data).length <= MAX_DATA_LENGTH;
    const data = fits ? parseExactJson(JSON.stringify(error.data, secrets.replacer)) : undefined;
    return new ProtocolError(error.code, secrets.redact(error.message), data);
  }
  if (!(error instanceof UpstreamError)) return error;
  const { signInAt } = error.details;
  if (signInAt && call.can('elicitation.url') && !wasAskedToOpen(call))
    return askToSignIn(upstream, signInAt, call);
  const { unsent, refused, fix = 'Try again later; "plugdeck doctor" shows more.' } = error.details;
  const next = unsent || refused ? `Nothing was run. ${fix}` : MAY_HAVE_RUN;
  return new ToolError(`The server "${upstream.name}" ${upstream.redact(error.message)}. ${next}`);
}
