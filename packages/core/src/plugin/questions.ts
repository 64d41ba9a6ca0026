import {
  type CreateMessageRequestParams,
  type CreateMessageResult,
  type ElicitRequestFormParams,
  type InputRequest,
  type ListRootsResult,
  inputRequired,
} from '@modelcontextprotocol/server';
import type * as z from 'zod';
import type { Parsed } from './schema.js';

/** What a client may offer to answer. */
export type QuestionKind = 'elicitation' | 'sampling' | 'roots';

/** Something to ask the client with `call.ask`, in the protocol's own form. */
export type Question<Answer = unknown> = InputRequest & {
  /** Checks the content of an accepted form, and fills in its defaults. */
  form?: z.ZodType;
  /** Never set: carries the answer's type. */
  answer?: Answer;
};

/** The answers to `call.ask(questions)`, under the same keys. */
export type Answers<Questions> = {
  [Key in keyof Questions]: Questions[Key] extends Question<infer Answer> ? Answer : never;
};

/** What the user did with a form. */
export type FormAnswer<Fields> =
  { action: 'accept'; content: Fields } | { action: 'decline' | 'cancel'; content?: undefined };

/** Asks the user to fill in a form of flat, primitive fields. */
export function elicit<Fields extends z.ZodObject | ElicitRequestFormParams['requestedSchema']>(
  message: string,
  fields: Fields,
): Question<FormAnswer<Parsed<Fields>>>;
export function elicit(
  message: string,
  fields: z.ZodObject | ElicitRequestFormParams['requestedSchema'],
): Question {
  const question = inputRequired.elicit({ message, requestedSchema: fields });
  return isForm(fields) ? { ...question, form: fields } : question;
}

const isForm = (fields: object): fields is z.ZodObject => '_zod' in fields;

/** Asks the client's model for a completion. */
export const sample = (params: CreateMessageRequestParams): Question<CreateMessageResult> =>
  inputRequired.createMessage(params);

/** Asks for the folders that the client works in. */
export const listRoots = (): Question<ListRootsResult> => inputRequired.listRoots();
