import { ToolError, fenced, messageOf } from '@plugdeck/core';
import { Liquid } from 'liquidjs';

const liquid = new Liquid({
  // An empty set of templates keeps the engine off the file system.
  templates: {},
  strictVariables: true,
  strictFilters: true,
  ownPropertyOnly: true,
  cache: false,
  renderLimit: 1000,
  memoryLimit: 20_000_000,
});

const MAX_CHARACTERS = 5_000_000;

liquid.registerFilter('fence', (code: unknown, language: unknown) => {
  const text = typeof code === 'string' ? code : JSON.stringify(code ?? undefined);
  return fenced(text ?? '', typeof language === 'string' ? language.trim().toLowerCase() : '');
});

for (const tag of ['include', 'render', 'layout']) {
  liquid.registerTag(tag, {
    parse() {
      throw new Error(`a prompt cannot ${tag} another file`);
    },
    render() {},
  });
}

/** The arguments that a template reads. Throws if its syntax is wrong. */
export const variablesOf = (template: string): string[] =>
  liquid.globalVariablesSync(template, { partials: false });

/**
 * Whether `text` works as a template. Arguments are text, so `github.sha` cannot: it is from another
 * template language.
 */
export function isLiquid(text: string): boolean {
  if (!/\{[{%]/.test(text)) return true;
  // Liquid would take Go's `{{ .Name }}`, JSX's `{{ x: 0 }}`, `{{ f() }}` and `{{[-p]}}` for variables.
  if (/\{\{-? *(?:(?:\w+ ){0,2}\.[a-z]|\w+[:(]|\[-)/i.test(text)) return false;
  const isProperty = (key: unknown) =>
    typeof key === 'string' && !/^(?:size|first|last)$/.test(key);
  try {
    return liquid
      .variableSegmentsSync(text, { partials: false })
      .every(
        ([root, ...keys]) =>
          root === 'forloop' || root === 'tablerowloop' || !keys.some(isProperty),
      );
  } catch {
    return false;
  }
}

/** Fills in a template. The values stay text: they are never read as templates. */
export function renderTemplate(template: string, values: Record<string, string | null>): string {
  let text: string;
  try {
    text = liquid.parseAndRenderSync(template, values);
  } catch (error) {
    throw new ToolError(`The prompt's template failed: ${messageOf(error)}`);
  }
  if (text.length > MAX_CHARACTERS) {
    throw new ToolError('The prompt is over 5 million characters. Pass shorter arguments.');
  }
  return text.trim();
}
