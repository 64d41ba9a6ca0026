import { type Deck, ToolError, messageOf, perSource } from '@plugdeck/core';
import * as z from 'zod';
import type { SavedQuery } from '../config.ts';
import type { Param } from '../engine.ts';
import type { Pages } from '../results/pages.ts';
import type { Source } from '../source.ts';
import { deadlineMs, pickSource } from '../sources.ts';
import { DIALECTS } from '../sql/dialects.ts';
import { checkStatement } from '../sql/statement.ts';
import { TABLE_VIEW } from '../table-view.ts';
import * as argument from './arguments.ts';
import { tool } from './tool.ts';

const TYPES = {
  string: z.string,
  integer: z.int,
  number: z.number,
  boolean: z.boolean,
  date: z.iso.date,
};

function schemaOf(name: string, parameter: SavedQuery['parameters'][string]) {
  // An object lists keys that are numbers first, which would change the order of binding.
  if (!/^[a-z]\w*$/i.test(name) || name === 'cursor') {
    throw new ToolError(`a parameter cannot be named "${name}".`);
  }
  if (parameter.enum && parameter.type !== 'string') {
    throw new ToolError(`"${name}" has an enum, so its type must be string.`);
  }
  const type: z.ZodType<Param> = parameter.enum ? z.enum(parameter.enum) : TYPES[parameter.type]();
  let schema: z.ZodType<Param | undefined> = parameter.optional ? type.optional() : type;
  if (parameter.default !== undefined) {
    if (!type.safeParse(parameter.default).success) {
      throw new ToolError(`the default of "${name}" is not one of its values.`);
    }
    schema = type.default(parameter.default);
  }
  return parameter.description ? schema.describe(parameter.description) : schema;
}

function add(deck: Deck, name: string, saved: SavedQuery, source: Source, pages: Pages) {
  if (!/^[a-z][a-z\d_]{0,39}$/.test(name)) {
    throw new ToolError('its name must be snake_case, of at most 40 characters.');
  }
  const { sql, description } = saved;
  const parameters = Object.entries(saved.parameters);
  const shape = Object.fromEntries(parameters.map(([key, value]) => [key, schemaOf(key, value)]));
  checkStatement({ sql, params: parameters.map(() => null) }, DIALECTS[source.kind]);
  const schema = z.object<typeof shape>({ ...shape, cursor: argument.cursor });
  deck.addTool(
    perSource([source], () =>
      tool({
        name,
        description,
        markdown: true,
        view: TABLE_VIEW,
        effect: 'read',
        timeoutMs: deadlineMs([source]),
        parameters: schema,
        execute(args, call) {
          if (args.cursor) return pages.next(call, [source], String(args.cursor), { sql });
          return pages.first(
            call,
            source,
            sql,
            parameters.map(([key]) => args[key] ?? null),
          );
        },
      }),
    ),
  );
}

/** Adds a tool for each saved query. A mistake in one stops start-up, by name. */
export function addSavedQueries(
  deck: Deck,
  queries: Record<string, SavedQuery>,
  sources: readonly Source[],
  pages: Pages,
): void {
  for (const [name, saved] of Object.entries(queries)) {
    try {
      add(deck, name, saved, pickSource(sources, saved.source), pages);
    } catch (error) {
      throw new ToolError(`Cannot use the saved query "${name}": ${messageOf(error)}`);
    }
  }
}
