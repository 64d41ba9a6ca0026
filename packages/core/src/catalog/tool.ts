import type { Tool } from '@modelcontextprotocol/server';
import { withDigits, withDoubles } from '../json/exact.ts';
import { StartupError } from '../kernel/startup-error.ts';
import type { Effect } from '../plugin/call.ts';
import type { ToolDefinition } from '../plugin/entries.ts';
import type { Schema } from '../plugin/schema.ts';
import { withDeclaredTypes } from '../validation/declared-types.ts';
import { fitsDouble } from '../validation/fits-double.ts';
import { Validator } from '../validation/validator.ts';
import { viewOf } from '../views/apps.ts';
import { DESCRIBED, type Fields, checkDefinition } from './definition.ts';
import {
  InvalidArguments,
  type Owner,
  type ToolEntry,
  publicName,
  readArguments,
} from './entry.ts';
import { headerParameters } from './header-parameters.ts';
import { shapeToolResult } from './tool-result.ts';

const FIELDS: Fields<ToolDefinition> = {
  ...DESCRIBED,
  effect: 'string',
  annotations: 'object',
  parameters: 'object',
  output: 'object',
  exactNumbers: 'boolean',
  keywords: 'string',
  markdown: 'boolean',
  view: 'string or URL',
  auxiliary: 'boolean',
  replacesList: 'boolean',
  redirect: 'function',
  execute: 'function',
};

const ANNOTATIONS: Record<Effect, Tool['annotations']> = {
  read: { readOnlyHint: true },
  write: { readOnlyHint: false, destructiveHint: false },
  destroy: { readOnlyHint: false, destructiveHint: true },
};

function refuseRounded(literal: string) {
  if (fitsDouble(literal)) return;
  throw new InvalidArguments(
    `${literal.slice(0, 60)} has more digits than this tool's numbers keep. Send it as a string.`,
  );
}

/** Does, once, all the work that does not depend on a request. */
export function compileTool(
  tool: ToolDefinition<Schema, Schema | undefined>,
  owner: Owner,
): ToolEntry {
  checkDefinition('Tool', tool, FIELDS, 'execute');
  const { title, description, icons, _meta, view, effect = 'destroy' } = tool;
  const name = publicName(owner, tool.name);
  const mistake = (what: string) => new StartupError(`Tool "${name}" ${what}.`);
  if (!/^[\w.-]{1,128}$/.test(name)) {
    throw mistake('needs a name of 1 to 128 letters, digits, "_", "-" or "."');
  }
  if (!Object.hasOwn(ANNOTATIONS, effect))
    throw mistake('needs an effect of read, write or destroy');
  if (typeof view === 'string' && !view.includes('<'))
    throw mistake("needs HTML as its view, or a file as new URL('view.html', import.meta.url)");

  const parameters = tool.parameters && new Validator<Record<string, unknown>>(tool.parameters);
  const output = tool.output && new Validator<unknown>(tool.output, 'output');
  const inputSchema = parameters?.json ?? { type: 'object', properties: {} };
  if (inputSchema.type !== 'object') {
    throw mistake('needs an object schema as its parameters, such as z.object({ … })');
  }

  return {
    kind: 'tool',
    name,
    owner,
    plugin: owner.plugin,
    effect,
    timeoutMs: tool.timeoutMs,
    keywords: tool.keywords,
    markdown: tool.markdown,
    view,
    viewUri: view ? `ui://${encodeURIComponent(owner.plugin)}/${name}` : viewOf(tool),
    auxiliary: tool.auxiliary,
    replacesList: tool.replacesList,
    redirect: tool.redirect?.bind(tool),
    headerParameters: headerParameters(inputSchema),
    listed: {
      name,
      title,
      description,
      inputSchema: { ...inputSchema, type: 'object' },
      outputSchema: output?.json,
      annotations: { ...ANNOTATIONS[effect], ...tool.annotations },
      icons,
      _meta,
    },
    async run(sent, call) {
      const args = tool.exactNumbers ? withDeclaredTypes(sent, [inputSchema]) : sent;
      const doubles = withDoubles(args, tool.exactNumbers ? undefined : refuseRounded);
      const parsed = parameters ? await readArguments(parameters, name, doubles) : {};
      const given = tool.exactNumbers ? withDigits(parsed, args) : parsed;
      return shapeToolResult(await tool.execute(given, call), output);
    },
  };
}
