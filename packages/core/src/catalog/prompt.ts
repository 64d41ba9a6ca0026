import { type GetPromptResult, isSpecType } from '@modelcontextprotocol/server';
import { StartupError } from '../kernel/startup-error.ts';
import type { Completer, PromptAnswer, PromptDefinition } from '../plugin/entries.ts';
import { branchesOf, isRecord, propertiesOf, requires } from '../validation/json-schema.ts';
import { Validator } from '../validation/validator.ts';
import { DESCRIBED, type Fields, checkDefinition } from './definition.ts';
import { type Owner, type PromptEntry, publicName, readArguments } from './entry.ts';
import { assertJson } from './json-value.ts';
import { asBlock } from './tool-result.ts';

const FIELDS: Fields<PromptDefinition> = {
  ...DESCRIBED,
  parameters: 'object',
  arguments: 'object',
  complete: 'object',
  render: 'function',
};

function asMessage(part: unknown) {
  if (!isRecord(part) || !('role' in part)) return { role: 'user', content: asBlock(part) };
  return { ...part, content: asBlock(part.content) };
}

function shape(answer: PromptAnswer): GetPromptResult {
  const whole = isRecord(answer) && 'messages' in answer ? answer : { messages: answer };
  const result = { ...whole, messages: [whole.messages].flat().map(asMessage) };
  assertJson(result);
  if (isSpecType.GetPromptResult(result)) return result;
  throw new TypeError('render must return text, content, or messages from user or assistant.');
}

const completeFrom =
  (options: unknown[]): Completer =>
  (typed) =>
    options.map(String).filter((option) => option.toLowerCase().startsWith(typed.toLowerCase()));

/** Compiles a prompt. Its arguments are listed from its schema. */
export function compilePrompt(prompt: PromptDefinition, owner: Owner): PromptEntry {
  checkDefinition('Prompt', prompt, FIELDS, 'render');
  const { title, description, icons, _meta } = prompt;
  const name = publicName(owner, prompt.name);
  const parameters = prompt.parameters && new Validator<Record<string, unknown>>(prompt.parameters);
  const schema = parameters?.json ?? {};
  if (parameters && schema.type !== 'object') {
    throw new StartupError(`Prompt "${name}" needs an object schema, such as z.object({ … }).`);
  }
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
