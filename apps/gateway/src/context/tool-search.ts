import {
  type CallRecord,
  type Caller,
  type Deck,
  type Remove,
  ToolError,
  didYouMean,
} from '@plugdeck/core';
import { type Kernel, type ToolEntry, isFor, isRecord } from '@plugdeck/core/host';
import * as z from 'zod';
import { type Ranker, indexTools } from './tool-index.ts';

const MOST_NAMES = 500;

const searchParameters = z.object({
  query: z
    .string()
    .max(1000)
    .describe('Keywords for the task, or a tool name. Empty lists the names.'),
  limit: z.int().min(1).max(20).default(5).describe('How many tools, 1 to 20. Default 5.'),
});

const callParameters = z.object({
  name: z.string().describe('The name that search_tools gave'),
  arguments: z.looseObject({}).optional().describe("As that tool's inputSchema asks"),
});

const callToolFor = ({ effect }: ToolEntry) => (effect === 'read' ? 'call_read_tool' : 'call_tool');

function namesOf(tools: ToolEntry[]) {
  const byPlugin = Map.groupBy(tools, ({ plugin }) => plugin);
  const share = Math.ceil(MOST_NAMES / byPlugin.size);
  const lines = [...byPlugin].map(([plugin, own]) => {
    const more = own.length > share ? ` and ${own.length - share} more` : '';
    return `${plugin}: ${own
      .slice(0, share)
      .map(({ name }) => name)
      .join(', ')}${more}`;
  });
  return lines.join('\n');
}

/** Arguments as models send them: an object, nothing, or an object in a string. */
function objectIn(value: unknown): unknown {
  try {
    return typeof value === 'string' ? JSON.parse(value || '{}') : (value ?? {});
  } catch {
    return undefined;
  }
}

/** Has the audit log and metrics see the attempt as they would if the tool had been called by name. */
function recordMiss(kernel: Kernel, caller: Caller, target: string, args: CallRecord['args']) {
  const entry = kernel.catalog.of(caller).tools.get(target);
  const outcome = entry ? 'denied' : 'unknown';
  for (const listener of kernel.callListeners)
    listener({ kind: 'tool', target, args, entry, caller, outcome, ms: 0 });
}

/** Replaces the tool list with a search tool and two call tools. */
export function addToolSearch(deck: Deck, kernel: Kernel): Remove {
  // One index for each set of rights, so that hidden tools do not even shape the ranking.
  const indexes = new WeakMap<object, Promise<Ranker>>();
  const viewOf = (caller: Caller) => kernel.catalog.visibleTo(caller);
  const toolsOf = (caller: Caller) =>
    [...viewOf(caller).tools.values()].filter(
      (tool) => !tool.auxiliary && isFor('model', tool.listed),
    );
  const toolOf = (caller: Caller, name: string) => {
    const tool = viewOf(caller).tools.get(name);
    return tool && isFor('model', tool.listed) ? tool : undefined;
  };

  const search = deck.addTool({
    name: 'search_tools',
    description:
      'Find tools for a task. This server has many that are not listed, so search before you decide ' +
      'that it cannot do something. Gives each match with its inputSchema and the tool to call it with.',
    effect: 'read',
    auxiliary: true,
    replacesList: true,
    parameters: searchParameters,
    async execute({ query, limit }, call) {
      const { caller, signal } = call;
      const view = viewOf(caller);
      const rank = await indexes.getOrInsertComputed(view, () =>
        indexTools(toolsOf(caller).map(({ listed, keywords }) => ({ ...listed, keywords }))),
      );
      const found = (await rank(query, signal))
        .slice(0, limit)
        .flatMap(({ name }) => view.tools.get(name) ?? []);
      if (found.length === 0) {
        const lead = query.trim() ? 'No tool matches those words.' : 'These are the tools.';
        return `${lead} Search for one of these names to get its inputSchema.\n${namesOf(toolsOf(caller))}`;
      }
      return {
        tools: found.map((tool) => {
          const { name, description, inputSchema } = tool.listed;
          // A host shows a view only for a call by the tool's own name, so such a tool stays listed.
          const shown = call.can('apps') && tool.viewUri && view.find('resource', tool.viewUri);
          return { name, description, callWith: shown ? name : callToolFor(tool), inputSchema };
        }),
      };
    },
  });

  const addCallTool = (own: string, effect: 'read' | 'destroy', description: string) =>
    deck.addTool({
      name: own,
      description,
      effect,
      auxiliary: true,
      parameters: callParameters,
      redirect({ name, arguments: given, ...stray }, caller) {
        const [tool, args] = [toolOf(caller, String(name)), objectIn(given)];
        if (!tool || tool.redirect || !isRecord(args) || Object.keys(stray).length > 0)
          return undefined;
        return effect === 'read' && tool.effect !== 'read' ? undefined : { name: tool.name, args };
      },
      execute({ name, arguments: args = {} }, { caller }) {
        if (!toolOf(caller, name)) recordMiss(kernel, caller, name, args);
        const names = toolsOf(caller).map((tool) => tool.name);
        throw new ToolError(
          names.includes(name)
            ? `${name} may change things, so it was not run. Call it with call_tool.`
            : `There is no tool "${name.slice(0, 200)}" to call.${didYouMean(name, names)} Find one with search_tools.`,
        );
      },
    });

  const removals = [
    search,
    addCallTool(
      'call_read_tool',
      'read',
      'Call a tool that only reads, as found by search_tools. It refuses every other tool.',
    ),
    addCallTool(
      'call_tool',
      'destroy',
      'Call a tool that may change or delete things, as found by search_tools.',
    ),
  ];
  return () => removals.forEach((remove) => remove());
}
