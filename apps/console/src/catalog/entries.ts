import {
  type Client,
  type CompleteRequestParams,
  type ContentBlock,
  type RequestOptions,
  type Tool,
  UriTemplate,
} from '@modelcontextprotocol/client';
import * as z from 'zod';
import type { Ownership } from '../gateway/api.ts';
import type { Connection } from '../gateway/connection.ts';

/** What came back from a tool, a resource or a prompt, in one shape. */
export interface Answer {
  parts: { label?: string; block: ContentBlock }[];
  data?: unknown;
  isError?: boolean;
  /** Whether its text blocks are known to be Markdown. */
  markdown?: boolean;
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
  /** More words that a search finds it by. */
  keywords?: string;
  effect?: 'read' | 'write' | 'destroy';
  schema: { properties?: object };
  /** A tool as the gateway lists it. */
  listed?: Tool;
  /** The address of a tool's view. */
  view?: string;
  /** Whether views may call it. */
  forViews?: boolean;
  /** What to name when asking for an argument's suggestions. */
  ref?: CompleteRequestParams['ref'];
  run(client: Client, args: Record<string, unknown>, options: RequestOptions): Promise<Answer>;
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

// The SDK would answer from its cache, which knows nothing of a restart or of changed rights.
const FRESH = { cacheMode: 'bypass' } as const;

async function ownersOf({ api }: Connection, kind: Entry['kind']) {
  const owners = (await api.owners()).filter((owner) => owner.kind === kind);
  return new Map(owners.map((owner) => [owner.name, owner]));
}

const uiSchema = z
  .object({ resourceUri: z.string().optional(), visibility: z.array(z.string()).optional() })
  .catch({});

const uiOf = (tool?: Tool) => uiSchema.parse(tool?._meta?.ui);
const isFor = (user: 'model' | 'app', tool?: Tool) => uiOf(tool).visibility?.includes(user) ?? true;

/** The caller's tools, but for those that only views call. */
export const listTools = async (connection: Connection): Promise<Entry[]> =>
  (await listAllTools(connection)).filter(({ listed }) => isFor('model', listed));

/** The caller's tools. */
export async function listAllTools(connection: Connection): Promise<Entry[]> {
  const [{ tools }, owners] = await Promise.all([
    connection.client.listTools(undefined, FRESH),
    ownersOf(connection, 'tool'),
  ]);
  return tools.map((tool) => ({
    kind: 'tool',
    name: tool.name,
    title: tool.title ?? tool.annotations?.title,
    description: tool.description,
    plugin: owners.get(tool.name)?.plugin,
    keywords: owners.get(tool.name)?.keywords,
    effect: effectOf(tool),
    schema: tool.inputSchema,
    listed: tool,
    view: uiOf(tool).resourceUri,
    forViews: isFor('app', tool),
    async run(client, args, options) {
      const raw = await client.callTool(
        { name: tool.name, arguments: args },
        { ...options, toolDefinition: tool },
      );
      const parts = raw.content.map((block) => ({ block }));
      const markdown = owners.get(tool.name)?.markdown;
      return { parts, data: raw.structuredContent, isError: raw.isError, markdown, raw };
    },
  }));
}

/** The caller's prompts. */
export async function listPrompts(connection: Connection): Promise<Entry[]> {
  const [{ prompts }, owners] = await Promise.all([
    connection.client.listPrompts(undefined, FRESH),
    ownersOf(connection, 'prompt'),
  ]);
  return prompts.map(({ name, title, description, arguments: fields = [] }) => ({
    kind: 'prompt',
    name,
    title,
    description,
    plugin: owners.get(name)?.plugin,
    schema: textSchema(fields),
    ref: { type: 'ref/prompt', name },
    async run(client, args, options) {
      const raw = await client.getPrompt({ name, arguments: asStrings(args) }, options);
      return {
        parts: raw.messages.map(({ role, content }) => ({ label: role, block: content })),
        raw,
      };
    },
  }));
}

async function read(client: Client, uri: string, options: RequestOptions): Promise<Answer> {
  const raw = await client.readResource({ uri }, { ...options, ...FRESH });
  return {
    parts: raw.contents.map((resource) => ({ block: { type: 'resource', resource } })),
    raw,
  };
}

/** The resource at an address, which no list needs to hold. */
export const resourceAt = (uri: string): Entry => ({
  kind: 'resource',
  name: uri,
  schema: textSchema([]),
  run: (client, _, options) => read(client, uri, options),
});

/** The caller's resources and resource templates. Listing them may make a plugin ask its source. */
export async function listResources(connection: Connection): Promise<Entry[]> {
  const [{ resources }, { resourceTemplates }, owners] = await Promise.all([
    connection.client.listResources(undefined, FRESH),
    connection.client.listResourceTemplates(undefined, FRESH),
    ownersOf(connection, 'resource'),
  ]);
  const templates = resourceTemplates.map(({ uriTemplate, name, title = name, description }) => {
    const template = new UriTemplate(uriTemplate);
    const path = new UriTemplate(uriTemplate.replace(/\{[?&][^}]*\}/g, '')).variableNames;
    const entry: Entry = {
      kind: 'resource',
      name: uriTemplate,
      title,
      description,
      plugin: owners.get(uriTemplate)?.plugin,
      schema: textSchema(
        template.variableNames.map((key) => ({ name: key, required: path.includes(key) })),
      ),
      ref: { type: 'ref/resource', uri: uriTemplate },
      run: (client, args, options) => read(client, template.expand(asStrings(args)), options),
    };
    return { template, entry };
  });
  const fixed = resources.map(({ uri, name, title = name, description }): Entry => ({
    ...resourceAt(uri),
    title,
    description,
    plugin:
      owners.get(uri)?.plugin ??
      templates.find(({ template }) => template.match(uri))?.entry.plugin,
  }));
  return [...templates.map(({ entry }) => entry), ...fixed];
}
