import { type CallToolResult, specTypeSchemas } from '@modelcontextprotocol/server';
import { isContent } from '../plugin/content.ts';
import { isRecord } from '../validation/json-schema.ts';
import { type Validator, describeIssues } from '../validation/validator.ts';
import { assertJson, toJson } from './json-value.ts';

const RESULT_KEYS = new Set(['content', 'structuredContent', 'isError', '_meta']);
const BLOCK_TYPES = new Set<unknown>(['text', 'image', 'audio', 'resource', 'resource_link']);

const hasOnlyResultKeys = (answer: object) =>
  Object.keys(answer).every((key) => RESULT_KEYS.has(key));

// A page of rows such as `{ content: [...], total: 3 }` is data, not a result.
function isWholeResult(answer: unknown): answer is CallToolResult {
  if (!isRecord(answer) || !Array.isArray(answer.content)) return false;
  if (answer.content.length === 0) return hasOnlyResultKeys(answer);
  return answer.content.every((block) => isRecord(block) && BLOCK_TYPES.has(block.type));
}

const isPlainText = (block: unknown) =>
  isRecord(block) &&
  block.type === 'text' &&
  typeof block.text === 'string' &&
  Object.keys(block).length === 2;

function checkWhole(result: CallToolResult): CallToolResult {
  assertJson(result);
  const { content, _meta, isError } = result;
  if (_meta === undefined && isError === undefined && content.every(isPlainText)) return result;
  const checked = specTypeSchemas.CallToolResult['~standard'].validate(result);
  if (!checked.issues) return checked.value;
  throw new TypeError(`The result is not valid MCP: ${JSON.stringify(checked.issues)}`);
}

/** A result that holds only this text. */
export const textResult = (text: string): CallToolResult => ({ content: [{ type: 'text', text }] });

async function checkOutput(output: Validator<unknown>, data: unknown) {
  const checked = await output.check(data ?? null);
  if (!checked.issues) return checked.value;
  throw new TypeError(`The answer breaks the output schema. ${describeIssues(checked.issues)}`);
}

/** Turns whatever `execute` returned into a result, or throws if that would misinform. */
export async function shapeToolResult(
  answer: unknown,
  output?: Validator<unknown>,
): Promise<CallToolResult> {
  if (typeof answer === 'string' && !output) return textResult(answer);
  const blocks = isContent(answer) || (Array.isArray(answer) && answer.some(isContent));
  const whole = blocks ? { content: [answer].flat().map(asBlock) } : answer;
  if (isWholeResult(whole)) {
    if (!output || whole.isError) return checkWhole(whole);
    const structuredContent = await checkOutput(output, whole.structuredContent);
    return checkWhole({ ...whole, structuredContent });
  }
  // As data, it would reach the model as a success.
  if (isRecord(answer) && answer.isError === true && hasOnlyResultKeys(answer)) {
    throw new TypeError('A result with isError needs content blocks. Throw a ToolError instead.');
  }
  const data = output ? await checkOutput(output, answer) : answer;
  if (data === undefined) return { content: [] };
  const result = textResult(toJson(data));
  return output || isRecord(data) ? { ...result, structuredContent: data } : result;
}

/** A content block, where a string stands for text. */
export const asBlock = <Block>(part: Block | string) =>
  typeof part === 'string' ? { type: 'text' as const, text: part } : part;
