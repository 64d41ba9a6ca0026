import { createHash, randomBytes } from 'node:crypto';
import {
  ProtocolError,
  ProtocolErrorCode,
  type ServerContext,
  createRequestStateCodec,
  inputRequired,
} from '@modelcontextprotocol/server';
import { type Unanswered, afterRound } from '../call/ask.ts';
import type { Request } from '../call/pipeline.ts';
import type { Kernel } from '../kernel/kernel.ts';
import type { Caller } from '../plugin/call.ts';
import type { Resumed } from '../plugin/questions.ts';
import { isRecord } from '../validation/json-schema.ts';

type Answers = Record<string, unknown>;

interface State {
  /** A digest of the caller, the name and the arguments. */
  binding: string;
  answers: Answers;
  /** The keys of the questions that went out with this state. */
  asked: string[];
  /** If those questions were a handler's own round, what it wants back. */
  round?: { state?: unknown };
  /** For an entry that changes things, or work that waits here: a handle that works once. */
  ticket?: string;
}

const sortKeys = (_key: string, value: unknown) =>
  isRecord(value)
    ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
    : value;

const bindingOf = (caller: Caller, { kind, target, args }: Request) =>
  createHash('sha256')
    .update(JSON.stringify([caller.id, kind, target, args], sortKeys))
    .digest('base64url');

/** Carries a call's answers from one round of questions to the next, through the client. */
export class RequestStates {
  readonly #kernel: Kernel;
  readonly #key: () => string;
  readonly #tickets;

  constructor(kernel: Kernel, key?: () => string) {
    const own = randomBytes(32).toString('hex');
    this.#kernel = kernel;
    this.#key = key ?? (() => own);
    this.#tickets = kernel.handles.part<true>();
  }

  // A replica may learn the shared key after it has started.
  get #codec() {
    const ttlSeconds = this.#kernel.limits.questionSeconds;
    return createRequestStateCodec<State>({ key: this.#key(), ttlSeconds });
  }

  /** The answers that this request may be given. */
  async open(
    caller: Caller,
    request: Request,
    context: ServerContext,
  ): Promise<{ answers: Answers; resumed?: Resumed }> {
    const { inputResponses } = context.mcpReq;
    const token = context.mcpReq.requestState();
    if (typeof token !== 'string') {
      // An answer to a question that was never put would let a model confirm its own write.
      if (!inputResponses || !this.#onlyReads(request)) return { answers: {} };
      return { answers: inputResponses, resumed: { answers: inputResponses } };
    }

    const signed = token.slice(token.indexOf('~') + 1);
    const state = await this.#codec.verify(signed, context).catch(() => undefined);
    if (
      state?.binding !== bindingOf(caller, request) ||
      (state.ticket ? !this.#tickets.take({ caller }, state.ticket) : !this.#onlyReads(request))
    ) {
      throw new ProtocolError(
        ProtocolErrorCode.InvalidParams,
        'Invalid requestState: it is expired, used, or from another call. Call again without it.',
        { reason: 'invalid_request_state' },
      );
    }
    const fresh = Object.fromEntries(
      Object.entries(inputResponses ?? {}).filter(([key]) => state.asked.includes(key)),
    );
    return afterRound(state.answers, state.round, fresh);
  }

  /** The result that puts the open questions to the client. */
  async ask(caller: Caller, request: Request, answers: Answers, { requests, round }: Unanswered) {
    const repeatable = this.#onlyReads(request) && !round?.abandon;
    const ticket = repeatable ? undefined : this.#tickets.put({ caller }, true, 1);
    const binding = bindingOf(caller, request);
    const signed = await this.#codec.mint({
      binding,
      answers,
      asked: Object.keys(requests),
      round: round && { state: round.state },
      ticket,
    });
    // The ticket also leads in the clear, where a replica can read whose it is.
    const requestState = ticket ? `${ticket}~${signed}` : signed;
    return inputRequired({ inputRequests: requests, requestState });
  }

  #onlyReads({ kind, target }: Request) {
    return kind !== 'tool' || this.#kernel.catalog.tools.get(target)?.effect === 'read';
  }
}
