import { ToolError } from '../plugin/tool-error.ts';
import type { Reply } from './reply.ts';

/** Why a request failed. */
export type FailureReason =
  | 'request' // it could not be sent as given
  | 'address' // the host is not public
  | 'busy' // the host's queue is full
  | 'network'
  | 'timeout'
  | 'redirect'
  | 'status'
  | 'size'
  | 'format';

/** A failed request. The message names the service and the cause, and no path, query or header. */
export class OutboundError extends ToolError {
  readonly reason: FailureReason;
  /** With reason `status`: the answer, and up to 64 KB of its body. */
  readonly reply?: Reply;

  constructor(reason: FailureReason, message: string, reply?: Reply) {
    super(message);
    this.reason = reason;
    this.reply = reply;
  }
}

const CAUSES: [RegExp, string][] = [
  [/ENOTFOUND|EAI_AGAIN/, 'its name does not resolve. Check the address and the network'],
  [/ECONNREFUSED/, 'the connection was refused'],
  [/ENETUNREACH|EHOSTUNREACH/, 'there is no route to it. Check the network'],
  [/TIMEOUT|ETIMEDOUT/, 'the connection timed out'],
  [/ECONNRESET|EPIPE|UND_ERR_SOCKET|LENGTH_MISMATCH/, 'the connection broke off'],
  [/CERT|SIGNATURE/, 'its certificate is not trusted. NODE_EXTRA_CA_CERTS adds a private CA'],
  [/SSL|TLS/, 'TLS failed. Check whether the address should start with http://'],
  [/^Z_|^ERR__ERROR|ZSTD/, 'its compressed answer is cut off or damaged'],
  [/UND_ERR_ABORTED|UND_ERR_PRX/, 'the proxy refused the connection'],
  [/bad port/, 'that port belongs to another protocol'],
];

/** Explains what undici threw. Only codes are read, because its messages can quote the URL. */
export function networkFailure(service: string, error: unknown): OutboundError {
  let code = '';
  for (let inner = error; inner instanceof Error; inner = inner.cause) {
    if (inner instanceof OutboundError) return inner;
    if ('code' in inner && typeof inner.code === 'string') code = inner.code;
    else if (inner.message === 'bad port') code = inner.message;
  }
  const cause = CAUSES.find(([pattern]) => pattern.test(code))?.[1] ?? (code || 'no valid answer');
  return new OutboundError('network', `The request to ${service} failed: ${cause}.`);
}

/** Explains a status that the caller does not accept. */
export function statusFailure(service: string, reply: Reply): OutboundError {
  const { status, retryAfterMs } = reply;
  const what =
    status === 429 ? 'is limiting requests' : status >= 500 ? 'failed' : 'refused the request';
  const when = retryAfterMs ? ` Try again in ${Math.ceil(retryAfterMs / 1000)} s.` : '';
  return new OutboundError('status', `${service} ${what} (HTTP ${status}).${when}`, reply);
}
