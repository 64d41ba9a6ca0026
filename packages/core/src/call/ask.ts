import { type InputRequest, inputRequired, isSpecType } from '@modelcontextprotocol/server';
import type { Question, Round } from '../plugin/questions.ts';
import { ToolError } from '../plugin/tool-error.ts';
import { describable } from '../validation/json-schema.ts';
import { Validator, describeIssues } from '../validation/validator.ts';
import type { Exchange } from './exchange.ts';

/** Ends a run that needs the client's answers. */
export class Unanswered extends Error {
  readonly requests: Record<string, InputRequest>;
  readonly round?: Round;

  /** `round` is there when the handler keeps its own place. */
  constructor(requests: Record<string, InputRequest>, round?: Round) {
    super('The client has yet to answer.');
    this.requests = requests;
    this.round = round;
  }
}

const toRequest = (question: Question): InputRequest =>
  'method' in question
    ? question
    : inputRequired.elicit({
        message: question.message,
        requestedSchema: describable(question.fields),
      });

/** The answer, or `undefined` if what the client sent is not an answer to this question. */
async function readAnswer(question: Question, sent: unknown) {
  const method = 'method' in question ? question.method : 'elicitation/create';
  if (method === 'roots/list') return isSpecType.ListRootsResult(sent) ? sent : undefined;
  if (method === 'sampling/createMessage') {
    return isSpecType.CreateMessageResultWithTools(sent) ? sent : undefined;
  }
  if (!isSpecType.ElicitResult(sent)) return undefined;
  if ('method' in question) return sent;
  if (sent.action !== 'accept') return { action: sent.action };
  const checked = await new Validator(question.fields).check(sent.content ?? {});
  if (!checked.issues) return { action: 'accept', content: checked.value };
  throw new ToolError(`The user's answer does not fit the form. ${describeIssues(checked.issues)}`);
}

/** The answers to all the questions, or the requests for those that have none yet. */
export async function answersTo(questions: Record<string, Question>, exchange: Exchange) {
  const answers: Record<string, unknown> = {};
  const open: Record<string, InputRequest> = {};
  for (const [key, question] of Object.entries(questions)) {
    answers[key] = await readAnswer(question, exchange.answers?.[key]);
    if (answers[key] !== undefined) continue;
    const request = (open[key] = toRequest(question));
    exchange.checkQuestion?.(request);
  }
  return Object.keys(open).length > 0 ? new Unanswered(open) : answers;
}
