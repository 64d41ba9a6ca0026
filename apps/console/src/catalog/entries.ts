import {
  type CompleteRequestParams,
  type ContentBlock,
  type RequestOptions,
  type Tool,
  UriTemplate,
} from '@modelcontextprotocol/client';
import type { Ownership } from '../gateway/api.ts';
import type { Connection } from '../gateway/connection.ts';

/** What came back from a tool, a resource or a prompt, in one shape. */
export interface Answer {
  parts: { label?: string; block: ContentBlock }[];
  data?: unknown;
  isError?: boolean;
  /** The result as the protocol carried it. */
  raw: object;
}

/** A tool, a resource, a resource template or a prompt, in one shape. */
export interface Entry {
  kind: Ownership['kind'];
  /** A name, or a resource's URI or URI template. */
  name: string;
  title?: string;
  description?: string;
  plugin?: string;
  effect?: 'read' | 'write' | 'destroy';
  schema: object;
  /** What to name when asking for an argument's suggestions. */
  ref?: CompleteRequestParams['ref'];
  run(args: Record<string, unknown>, options: RequestOptions): Promise<Answer>;
}

/** Arguments for a prompt or a template, which take only text. */
export const asStrings = (args: Record<string, unknown>): Record<string, string> =>
  Object.fromEntries(
    Object.entries(args).map(([key, value]) => [
      key,
      typeof value === 'string' ? value : JSON.stringify(value),
    ]),
  );

const textSchema = (fields: { name: string; description?: string; required?: boolean }[]) => ({
  type: 'object',
  properties: Object.fromEntries(
    fields.map(({ name, description }) => [name, { type: 'string', description }]),
  ),
  required: fields.filter(({ required }) => required).map(({ name }) => name),
});

const effectOf = ({ annotations }: Tool) =>
  annotations?.readOnlyHint ? 'read' : annotations?.destructiveHint === false ? 'write' : 'destroy';

async function pluginsOf({ api }: Connection, kind: Entry['kind']) {
  const owners = (await api.owners()).filter((owner) => owner.kind === kind);
  return new Map(owners.map(({ name, plugin }) => [name, plugin]));
}

/** The caller's tools. */
export async function listTools(connection: Connection): Promise<Entry[]> {
  const { client } = connection;
  const [{ tools }, plugins] = await Promise.all([
    client.listTools(),
    pluginsOf(connection, 'tool'),
  ]);
  return tools.map((tool) => ({
    kind: 'tool',
    name: tool.name,
    title: tool.title ?? tool.annotations?.title,
    description: tool.description,
    plugin: plugins.get(tool.name),
    effect: effectOf(tool),
    schema: tool.inputSchema,
    async run(args, options) {
      const raw = await client.callTool({ name: tool.name, arguments: args }, options);
      const parts = raw.content.map((block) => ({ block }));
      return { parts, data: raw.structuredContent, isError: raw.isError, raw };
    },
  }));
}

/** The caller's prompts. */
export async function listPrompts(connection: Connection): Promise<Entry[]> {
  const { client } = connection;
  const [{ prompts }, plugins] = await Promise.all([
    client.listPrompts(),
    pluginsOf(connection, 'prompt'),
  ]);
  return prompts.map(({ name, title, description, arguments: fields = [] }) => ({
    kind: 'prompt',
    name,
    title,
    description,
    plugin: plugins.get(name),
    schema: textSchema(fields),
    ref: { type: 'ref/prompt', name },
    async run(args, options) {
      const raw = await client.getPrompt({ name, arguments: asStrings(args) }, options);
      return {
        parts: raw.messages.map(({ role, content }) => ({ label: role, block: content })),
        raw,
      };
    },
  }));
}

/** The caller's resources and resource templates. Listing them may make a plugin ask its source. */
export async function listResources(connection: Connection): Promise<Entry[]> {
  const { client } = connection;
  const [{ resources }, { resourceTemplates }, plugins] = await Promise.all([
    client.listResources(),
    client.listResourceTemplates(),
    pluginsOf(connection, 'resource'),
  ]);
  async function read(uri: string, options: RequestOptions): Promise<Answer> {
    const raw = await client.readResource({ uri }, { ...options, cacheMode: 'bypass' });
    return {
      parts: raw.contents.map((resource) => ({ block: { type: 'resource', resource } })),
      raw,
    };
  }

  const templates = resourceTemplates.map(({ uriTemplate, name, title = name, description }) => {
    const template = new UriTemplate(uriTemplate);
    const path = new UriTemplate(uriTemplate.replace(/\{[?&][^}]*\}/g, '')).variableNames;
    const entry: Entry = {
      kind: 'resource',
      name: uriTemplate,
      title,
      description,
      plugin: plugins.get(uriTemplate),
      schema: textSchema(
        template.variableNames.map((key) => ({ name: key, required: path.includes(key) })),
      ),
      ref: { type: 'ref/resource', uri: uriTemplate },
      run: (args, options) => read(template.expand(asStrings(args)), options),
    };
    return { template, entry };
  });
  const fixed = resources.map(({ uri, name, title = name, description }): Entry => ({
    kind: 'resource',
    name: uri,
    title,
    description,
    plugin: plugins.get(uri) ?? templates.find(({ template }) => template.match(uri))?.entry.plugin,
    schema: textSchema([]),
    run: (_, options) => read(uri, options),
  }));
  return [...templates.map(({ entry }) => entry), ...fixed];
}
