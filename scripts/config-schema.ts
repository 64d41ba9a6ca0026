import { recordAt } from '@plugdeck/clients';
import type { Plugin } from '@plugdeck/core';
import { isRecord, toJsonSchema } from '@plugdeck/core/host';
import * as z from 'zod';
import { builtIns } from '../apps/gateway/src/built-ins.ts';
import { configSchema } from '../apps/gateway/src/config.ts';

type Schema = Record<string, unknown>;

const VARIABLE = { type: 'string', pattern: '\\$\\{.+\\}' };
const PREFIX = {
  type: 'string',
  description: 'Goes before the names of its tools and prompts, with _ between.',
};

/** Lets `${NAME}` stand for any single value, since it is checked only once it is expanded. */
function allowVariables(schema: unknown): unknown {
  if (!isRecord(schema)) return schema;
  const { description, default: fallback, ...rest } = schema;
  const isText = rest.type === 'string' && !rest.enum && !rest.pattern && !rest.format;
  if (!isText && ['string', 'number', 'integer', 'boolean'].includes(String(rest.type))) {
    return { description, default: fallback, anyOf: [rest, VARIABLE] };
  }
  return {
    ...schema,
    properties: isRecord(schema.properties)
      ? Object.fromEntries(
          Object.entries(schema.properties).map(([key, one]) => [key, allowVariables(one)]),
        )
      : undefined,
    additionalProperties: allowVariables(schema.additionalProperties),
    items: allowVariables(schema.items),
    anyOf: Array.isArray(schema.anyOf) ? schema.anyOf.map(allowVariables) : undefined,
  };
}

/** A plugin's settings as a person writes them. */
export const settingsSchema = ({ config = z.strictObject({}) }: Pick<Plugin, 'config'>): Schema =>
  toJsonSchema(config, 'input');

/** The JSON Schema of the whole config, for editors. */
export function editorSchema(): unknown {
  const schema = settingsSchema({ config: configSchema });
  const properties = recordAt(schema, ['properties']);
  const plugins: Schema = {};
  for (const [key, plugin] of Object.entries(builtIns)) {
    const own = settingsSchema(plugin);
    const withPrefix = { ...own, properties: { ...recordAt(own, ['properties']), prefix: PREFIX } };
    plugins[key] = { anyOf: [withPrefix, { type: 'boolean' }] };
  }
  return allowVariables({
    // Editors support this draft best. The next two keys are VS Code's.
    $schema: 'http://json-schema.org/draft-07/schema#',
    allowComments: true,
    allowTrailingCommas: true,
    title: 'Plugdeck config',
    ...schema,
    properties: {
      ...properties,
      plugins: { ...recordAt(properties, ['plugins']), properties: plugins },
    },
  });
}
