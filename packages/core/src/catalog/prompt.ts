import { type GetPromptResult, isSpecType } from '@modelcontextprotocol/server';
import { StartupError } from '../kernel/startup-error.js';
import type { Completer, PromptAnswer, PromptDefinition } from '../plugin/entries.js';
import { branchesOf, isRecord, propertiesOf, requires } from '../validation/json-schema.js';
import { Validator } from '../validation/validator.js';
import { type Owner, type PromptEntry, publicName, readArguments } from './entry.js';
import { assertJson } from './json-value.js';
import { asBlock } from './tool-result.js';

function shape(answer: PromptAnswer): GetPromptResult {
  const asMessage = (part: unknown) =>
    isRecord(part) && 'role' in part ? part : { role: 'user', content: asBlock(part) };
  const whole = isRecord(answer) && 'messages' in answer;
  const result = whole ? answer : { messages: [answer].flat().map(asMessage) };
  assertJson(result);
  if (isSpecType.GetPromptResult(result)) return result;
  throw new TypeError('The prompt is not valid MCP. Its roles can only be user and assistant.');
}

const completeFrom =
  (options: unknown[]): Completer =>
  (typed) =>
    options.map(String).filter((option) => option.toLowerCase().startsWith(typed.toLowerCase()));

/** Compiles a prompt. Its arguments are listed from its schema. */
export function compilePrompt(prompt: PromptDefinition, owner: Owner): PromptEntry {
  const { title, description, icons, _meta } = prompt;
  const name = publicName(owner, prompt.name);
  if (!prompt.name || typeof prompt.render !== 'function') {
    throw new StartupError(`Prompt "${name}" needs a name and a render function.`);
  }
  const parameters = prompt.parameters && new Validator<Record<string, unknown>>(prompt.parameters);
  const schema = parameters?.json ?? {};
  const complete: Record<string, Completer> = {};
  const listed = Object.entries(propertiesOf(schema)).map(([key, property]) => {
    const options = branchesOf(property).flatMap((branch) => branch.enum ?? []);
    if (options.length > 0) complete[key] = completeFrom(options);
    const about = isRecord(property) ? property.description : undefined;
    return {
      name: key,
      description: typeof about === 'string' ? about : undefined,
      required: requires(schema, key),
    };
  });

  return {
    kind: 'prompt',
    name,
    owner,
    plugin: owner.plugin,
    effect: 'read',
    timeoutMs: prompt.timeoutMs,
    complete: { ...complete, ...prompt.complete },
    listed: { name, title, description, arguments: prompt.arguments ?? listed, icons, _meta },
    async run(args, call) {
      // A client sends "" for a field that the user left empty.
      const given = Object.entries(args).filter(
        ([key, value]) => value !== '' || requires(schema, key),
      );
      const parsed =
        parameters && (await readArguments(parameters, name, Object.fromEntries(given)));
      return shape(await prompt.render(parsed ?? args, call));
    },
  };
}
