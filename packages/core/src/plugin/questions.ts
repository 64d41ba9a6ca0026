import type {
  CreateMessageRequestParams,
  CreateMessageResult,
  ElicitRequestFormParams,
  InputRequest,
  ListRootsResult,
} from '@modelcontextprotocol/server';
import type { Parsed, StandardSchema } from './schema.ts';

/**
 * What a client may offer to answer. Plain `elicitation` means forms. `elicitation.error` is the
 * error -32042, which asks a client before 2026-07-28 to open a link and call again. `apps`
 * is no question: it says that the client shows views.
 */
export type QuestionKind =
  | 'elicitation'
  | 'elicitation.url'
  | 'elicitation.error'
  | 'sampling'
  | 'sampling.tools'
  | 'sampling.context'
  | 'roots'
  | 'apps';

/** Questions from a handler that keeps its own place between them, as a relay does. */
export interface Round {
  requests: Record<string, InputRequest>;
  /** JSON that comes back in `call.resumed`. The client can read it, but not change it. */
  state?: unknown;
  /**
   * Says that work waits in this process: the round can be resumed only here, and once. It runs if
   * the client is seen to give up. A client may also just never return, so let that work expire.
   */
  abandon?: () => void;
}

/** The client's return from a `Round`. */
export interface Resumed {
  /** Absent when a client sends answers unasked, which only a `read` entry is given. */
  readonly state?: unknown;
  /** By the requests' keys. They are not checked, and some may be missing. */
  readonly answers: Readonly<Record<string, unknown>>;
}

type Fields = StandardSchema<Record<string, unknown>> | ElicitRequestFormParams['requestedSchema'];

/** Something to ask the client with `call.ask`: a form, or a request in the protocol's own words. */
export type Question<Answer = unknown> = (InputRequest | { message: string; fields: Fields }) & {
  /** Never set: carries the answer's type. */
  answer?: Answer;
};

/** The answers to `call.ask(questions)`, under the same keys. */
export type Answers<Questions> = {
  [Key in keyof Questions]: Questions[Key] extends Question<infer Answer> ? Answer : never;
};

/** What the user did with a form. */
export type FormAnswer<Values> =
  { action: 'accept'; content: Values } | { action: 'decline' | 'cancel'; content?: undefined };

/** Asks the user to fill in a form of flat, primitive fields. */
export const elicit = <Form extends Fields>(
  message: string,
  fields: Form,
): Question<FormAnswer<Parsed<Form>>> => ({ message, fields });

/** Asks the client's model for a completion. */
export const sample = (params: CreateMessageRequestParams): Question<CreateMessageResult> => ({
  method: 'sampling/createMessage',
  params,
});

/** Asks for the folders that the client works in. */
export const listRoots = (): Question<ListRootsResult> => ({ method: 'roots/list', params: {} });
