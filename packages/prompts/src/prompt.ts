import { type JsonSchema, type PromptDefinition, ToolError, didYouMean } from '@plugdeck/core';

/** One argument of a prompt. */
export interface Argument {
  name: string;
  description?: string;
  required: boolean;
  default?: string;
  /** The only values allowed. */
  choices?: string[];
  /** Values to complete; others are allowed too. */
  suggestions?: string[];
}

/** A prompt file, read and checked. */
export interface Prompt {
  name: string;
  title?: string;
  description?: string;
  arguments: Argument[];
  messages: { role: 'user' | 'assistant'; template: string }[];
}

function valueOf({ name, required, default: fallback, choices }: Argument, given: unknown) {
  const text = typeof given === 'string' ? given : (JSON.stringify(given) ?? '');
  // Clients send an empty string for a field that the user left blank.
  if (text.trim() === '') {
    if (required) throw new ToolError(`The argument "${name}" is required.`);
    return fallback ?? null;
  }
  if (!choices) return text;
  const choice = choices.find((known) => known.toLowerCase() === text.trim().toLowerCase());
  if (choice === undefined) throw new ToolError(`"${name}" must be one of: ${choices.join(', ')}.`);
  return choice;
}

function bind(prompt: Prompt, args: Record<string, unknown>) {
  const names = prompt.arguments.map(({ name }) => name);
  const stray = Object.keys(args).find((key) => !names.includes(key));
  if (stray !== undefined) {
    throw new ToolError(
      `${prompt.name} has no argument "${stray.slice(0, 100)}".${didYouMean(stray, names)} ` +
        `It takes: ${names.join(', ') || 'none'}.`,
    );
  }
  const given = new Map(Object.entries(args));
  return Object.fromEntries(
    prompt.arguments.map((arg) => [arg.name, valueOf(arg, given.get(arg.name))]),
  );
}

const completer = (values: string[]) => (typed: string) =>
  values.filter((value) => value.toLowerCase().startsWith(typed.toLowerCase()));

/** What the server registers for a prompt. */
export const define = (prompt: Prompt): PromptDefinition<JsonSchema> => ({
  name: prompt.name,
  title: prompt.title,
  description: prompt.description,
  arguments: prompt.arguments.map(({ name, description, required }) => ({
    name,
    description,
    required,
  })),
  complete: Object.fromEntries(
    prompt.arguments.map((arg) => [arg.name, completer(arg.choices ?? arg.suggestions ?? [])]),
  ),
  async render(args) {
    const values = bind(prompt, args);
    const { renderTemplate } = await import('./template.ts');
    return prompt.messages
      .map(({ role, template }) => ({
        role,
        content: { type: 'text' as const, text: renderTemplate(template, values) },
      }))
      .filter(({ content }) => content.text !== '');
  },
});
