import { callerValuesIn, messageOf } from '@plugdeck/core';
import { escapeVariables, isRecord } from '@plugdeck/core/host';
import * as z from 'zod';

const texts = z.record(z.string(), z.union([z.string(), z.number(), z.boolean()]));
const patterns = z.array(z.string().trim().min(1));
const address = z.url({ protocol: /^https?$/, error: 'expected an http:// or https:// address' });
const transport = z
  .string()
  .regex(/^(?:stdio|local|sse|http|streamable[-_]?http|remote)$/i, 'expected stdio, http or sse');

// These steer a client's own interface. `timeout` is seconds in some clients and ms in others.
const CLIENT_ONLY = [
  'alwaysAllow',
  'autoApprove',
  'description',
  'dev',
  'gallery',
  'icon',
  'name',
  'source',
  'timeout',
  'trust',
  'version',
  'watchPaths',
];

const keys = z.strictObject({
  command: z.string().trim().min(1).optional().describe('The program of a stdio server.'),
  args: z
    .array(z.union([z.string(), z.number()]))
    .optional()
    .describe('Its arguments. No shell reads them.'),
  env: texts.optional().describe('Its variables. It inherits only a few, such as PATH and HOME.'),
  envFile: z.string().optional().describe('A file of more variables. env beats it.'),
  cwd: z
    .string()
    .optional()
    .describe(
      "Its working directory. Default: the config's folder; for your own config, your home.",
    ),
  url: address.optional().describe('The address of an HTTP server.'),
  headers: texts.optional().describe('Sent with every request to it.'),
  type: transport.optional().describe('stdio, http or sse. Default: found out by trying.'),
  legacy: z
    .boolean()
    .optional()
    .describe('Open with initialize, without first asking for 2026-07-28.'),
  oauth: z
    .strictObject({
      perCaller: z.boolean().optional().describe('Each caller signs in as themselves.'),
      grant: z
        .enum(['authorization_code', 'client_credentials'])
        .optional()
        .describe('client_credentials: act as a service account, with no sign-in.'),
      clientId: z.string().optional().describe('A client that is already registered.'),
      clientSecret: z.string().optional().describe('Its secret.'),
      privateKey: z.string().optional().describe('A PKCS #8 key in PEM, in place of clientSecret.'),
      clientMetadataUrl: z
        .url({ protocol: /^https$/, error: 'expected an https:// address' })
        .optional()
        .describe('A client ID metadata document, for providers that take one.'),
      issuer: address.optional().describe("The only provider that may get the client's secret."),
      scope: z.string().optional().describe('The scopes to ask for.'),
      callbackPort: z
        .int()
        .min(1)
        .max(65_535)
        .optional()
        .describe('The port that `login` listens on.'),
      redirectUri: z
        .string()
        .regex(
          /^http:\/\/(?:localhost|127\.0\.0\.1):[1-9]\d{2,4}(?:\/|$)/,
          'expected an address like http://localhost:7777/callback',
        )
        .optional()
        .describe('The whole address that `login` listens on.'),
    })
    .optional()
    .describe('How to sign in to it.'),
  personal: z
    .boolean()
    .optional()
    .describe("Serve it only to the gateway's owner, and to profiles that name it."),
  isolate: z.boolean().optional().describe('Give each caller its own process or session.'),
  idleSeconds: z
    .number()
    .positive()
    .optional()
    .describe("When a caller's unused process or session ends. Default 600."),
  concurrency: z.int().positive().optional().describe('Calls at once. More wait their turn.'),
  disabled: z.boolean().optional().describe('Do not start it. Its variables need not be set.'),
  prefix: z
    .string()
    .regex(/^[\w-]{0,32}$/, 'use at most 32 letters, digits, "_" or "-"')
    .optional()
    .describe('Goes before its tools and prompts. Default: its name. "" turns that off.'),
  include: patterns.optional().describe('Serve only these tools. * stands for any text.'),
  exclude: patterns.optional().describe('Do not serve these tools, prompts or resource URIs.'),
  trustAnnotations: z.boolean().optional().describe('Believe its readOnlyHint in access rules.'),
  pollTasks: z
    .boolean()
    .optional()
    .describe('With false, it may answer with a task only if the client takes tasks.'),
  timeoutSeconds: z
    .number()
    .positive()
    .max(2_000_000)
    .optional()
    .describe('Running time of one call. Default: limits.callSeconds, or taskSeconds for a task.'),

  // Other clients' words for the same things.
  httpUrl: address.optional().describe('As `url`.'),
  serverUrl: address.optional().describe('As `url`.'),
  transport: transport.optional().describe('As `type`.'),
  transportType: transport.optional().describe('As `type`.'),
  enabled: z.boolean().optional().describe('The opposite of `disabled`.'),
  tools: patterns.optional().describe('As `include`.'),
  includeTools: patterns.optional().describe('As `include`.'),
  excludeTools: patterns.optional().describe('As `exclude`.'),
  disabledTools: patterns.optional().describe('As `exclude`.'),
});

/** How long the first list waits for servers to start. Later ones announce their tools when they are up. */
export const FIRST_LIST_MS = 5000;

/** One server, as it is written. */
export type ServerSettings = z.output<typeof keys>;

/** The address of a server that is reached over HTTP. */
export const urlOf = (server: ServerSettings) => server.url ?? server.httpUrl ?? server.serverUrl;

/** The transport that the settings name, in lower case. */
export const typeOf = (server: ServerSettings) =>
  (server.type ?? server.transport ?? server.transportType)?.toLowerCase();

/** Whether a server's entry turns it off. */
export const isDisabled = (entry: unknown) =>
  isRecord(entry) && (entry.disabled === true || entry.enabled === false);

/** Variables or headers, with numbers and booleans as text. */
export const asTexts = (values: Record<string, unknown> = {}) =>
  Object.fromEntries(Object.entries(values).map(([key, value]) => [key, String(value)]));

/** The caller values in a server's headers and variables. */
export const callerValuesOf = ({ headers, env }: ServerSettings) => [
  ...new Set([headers, env].flatMap((values) => callerValuesIn(asTexts(values)))),
];

/** Whether a server sees each caller under that caller's own identity. */
export const actsAsCaller = (server: ServerSettings) =>
  server.oauth?.perCaller === true || callerValuesOf(server).length > 0;

/** Whether each caller has its own process or session. */
export const isIsolated = (server: ServerSettings) => server.isolate ?? actsAsCaller(server);

/** Whether a server's own headers hold its credentials, which beat any sign-in. */
export const hasOwnAuthorization = ({ headers = {} }: ServerSettings) =>
  Object.keys(headers).some((header) => /^authorization$/i.test(header));

function mistakeInIdentity(server: ServerSettings): string | undefined {
  const { headers: _headers, env: _env, oauth = {}, ...rest } = server;
  const stray = /(?<!\$)\$\{caller\.[^}]*\}/.exec(JSON.stringify([rest, oauth]))?.[0];
  if (stray) return `has ${stray}, which works only in "headers" and "env"`;
  try {
    if (actsAsCaller(server) && server.isolate === false)
      return 'acts as each caller, so callers cannot share it. Remove "isolate"';
  } catch (error) {
    return messageOf(error).replace(/\.$/, '');
  }
  const service = oauth.grant === 'client_credentials';
  if (oauth.privateKey && !service) return '"oauth.privateKey" needs "grant": "client_credentials"';
  if (!service && !oauth.perCaller) return undefined;
  if (service && oauth.perCaller) return 'has both "perCaller" and a service account. Keep one';
  if (server.command) return 'is a local program, which has no "oauth". Use "env"';
  if (hasOwnAuthorization(server)) return 'has both "oauth" and an Authorization header. Keep one';
  return service && !(oauth.clientId && (oauth.clientSecret ?? oauth.privateKey))
    ? 'needs "oauth.clientId", and "clientSecret" or "privateKey"'
    : undefined;
}

function mistakeIn(server: ServerSettings): string | undefined {
  const local = server.command !== undefined;
  if (local === (urlOf(server) !== undefined)) {
    return local ? 'has both "command" and "url". Keep one' : 'needs "command" or "url"';
  }
  const type = typeOf(server);
  if (type && local !== ['stdio', 'local'].includes(type)) {
    return `type "${type}" needs "${local ? 'url' : 'command'}"`;
  }
  const input = /\$\{input:[^}]*\}/.exec(JSON.stringify(server))?.[0];
  if (input) return `has ${input}, which only VS Code asks for. Use a variable, such as \${TOKEN}`;
  const allowLists = [server.include, server.includeTools, server.tools].filter(Boolean);
  return allowLists.length > 1 ? 'has two lists of tools to include. Keep "include"' : undefined;
}

const server = keys
  .extend(Object.fromEntries(CLIENT_ONLY.map((key) => [key, z.unknown().optional()])) as object)
  .superRefine((settings, context) => {
    const message = isDisabled(settings)
      ? undefined
      : (mistakeIn(settings) ?? mistakeInIdentity(settings));
    if (message) context.addIssue({ code: 'custom', message });
  }) as z.ZodType<ServerSettings>;

/** The `mcpServers` key of the config. */
export const upstreamShape = {
  mcpServers: z
    .record(z.string().min(1), server)
    .default({})
    .describe('Other MCP servers to serve, by name, as clients write them.'),
};

/**
 * A program such as mcp-remote expands `${NAME}` in its arguments from its own `env`. Where the
 * gateway has no such variable, it therefore leaves that text as it is.
 */
function withOwnVariables(entry: Record<string, unknown>) {
  const { args, env } = entry;
  if (!Array.isArray(args) || !isRecord(env)) return entry;
  const keep = (whole: string, name: string) =>
    Object.hasOwn(env, name) ? `\${${name}:-${escapeVariables(whole)}}` : whole;
  const kept = args.map((arg: unknown) =>
    typeof arg === 'string' ? arg.replace(/(?<!\$|:-)\$\{(\w+)\}/g, keep) : arg,
  );
  return { ...entry, args: kept };
}

/**
 * Readies `mcpServers` for the expansion of variables. The entries of servers that will not run are
 * emptied, so that theirs need not be set. `only` is the list of `--plugins`, which beats the file.
 */
export function withoutIdleServers(data: Record<string, unknown>, only?: string[]) {
  if (!isRecord(data.mcpServers)) return data;
  const servers = Object.entries(data.mcpServers).map(([name, entry]) => {
    if (only ? !only.includes(name) : isDisabled(entry)) return [name, { disabled: true }];
    if (!isRecord(entry)) return [name, entry];
    return [name, { ...withOwnVariables(entry), ...(only && { disabled: false, enabled: true }) }];
  });
  return { ...data, mcpServers: Object.fromEntries(servers) };
}
