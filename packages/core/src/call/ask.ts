import { type InputRequest, inputRequired, isSpecType } from '@modelcontextprotocol/server';
import type { Call } from '../plugin/call.ts';
import type { Question, QuestionKind, Resumed, Round } from '../plugin/questions.ts';
import { ToolError } from '../plugin/tool-error.ts';
import { describable } from '../validation/json-schema.ts';
import { Validator, describeIssues } from '../validation/validator.ts';
import type { RequestContext } from './request-context.ts';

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

/** What the next run of a call is given, once the client has answered a round of questions. */
export function afterRound(
  earlier: RequestContext['answers'] = {},
  round: Pick<Round, 'state'> | undefined,
  fresh: Record<string, unknown>,
): { answers: Record<string, unknown>; resumed?: Resumed } {
  if (round) return { answers: earlier, resumed: { state: round.state, answers: fresh } };
  return { answers: { ...earlier, ...fresh } };
}

function kindOf(request: InputRequest): QuestionKind {
  if (request.method === 'roots/list') return 'roots';
  if (request.method === 'elicitation/create')
    return request.params.mode === 'url' ? 'elicitation.url' : 'elicitation';
  return request.params.tools || request.params.toolChoice ? 'sampling.tools' : 'sampling';
}

/** Throws a `ToolError` unless the client has declared that it answers such a question. */
export function requireCapability({ can }: Pick<Call, 'can'>, request: InputRequest): void {
  const kind = kindOf(request);
  if (!can(kind))
    throw new ToolError(`This needs a client that offers ${kind}, and this one does not.`);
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
export async function answersTo(questions: Record<string, Question>, context: RequestContext) {
  const answers: Record<string, unknown> = {};
  const open: Record<string, InputRequest> = {};
  for (const [key, question] of Object.entries(questions)) {
    answers[key] = await readAnswer(question, context.answers?.[key]);
    if (answers[key] !== undefined) continue;
    const request = (open[key] = toRequest(question));
    context.checkQuestion?.(request);
  }
  return Object.keys(open).length > 0 ? new Unanswered(open) : answers;
}
