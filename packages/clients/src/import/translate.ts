import { homedir } from 'node:os';
import { basename, resolve, sep } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { StartupError, escapeVariables, isRecord } from '@plugdeck/core/host';
import type { ClientId, Entry } from '../clients.ts';
import { textsIn } from './client-state.ts';
import { recordAt, valueAt } from '../values.ts';

/** Applies a change to every string in parsed data. */
function mapStrings(value: unknown, change: (text: string) => string): unknown {
  if (typeof value === 'string') return change(value);
  if (Array.isArray(value)) return value.map((one) => mapStrings(one, change));
  if (!isRecord(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, one]) => [key, mapStrings(one, change)]),
  );
}

function editorVariable(whole: string, name: string, project?: string) {
  if (name === 'userHome') return homedir();
  if (name === 'pathSeparator' || name === '/') return sep;
  // The editor asks for an input and keeps it to itself, so a variable takes its place.
  if (name.startsWith('input:'))
    return `\${INPUT_${name.slice(6).replace(/\W/g, '_').toUpperCase()}}`;
  if (project && name === 'workspaceFolder') return project;
  if (project && name === 'workspaceFolderBasename') return basename(project);
  if (/^(?:workspace|config:|command:)/.test(name)) {
    throw new StartupError(`It uses ${whole}, which only the editor knows.`);
  }
  return whole;
}

function withOurVariables(id: ClientId, text: string, project?: string) {
  if (id === 'claude-code')
    return project ? text.replace(/\$\{CLAUDE_PROJECT_DIR(?::-[^{}]*)?\}/g, () => project) : text;
  if (id === 'gemini') return text.replace(/\$([A-Za-z_]\w*)/g, '${$1}');
  // Text that this client passes on as it is must not become a variable here.
  if (id === 'claude-desktop' || id === 'codex') return escapeVariables(text);
  return text.replace(/\$\{([^{}]+)\}/g, (whole, name: string) =>
    editorVariable(whole, name, project),
  );
}

/** The settings that have a value. */
const compact = (entry: Entry): Entry =>
  Object.fromEntries(
    Object.entries(entry).filter(
      ([, value]) => value !== undefined && !isDeepStrictEqual(value, {}),
    ),
  );

const without = (entry: Entry, keys: string[]): Entry =>
  Object.fromEntries(Object.entries(entry).filter(([key]) => !keys.includes(key)));

/** What `plugdeck login` needs of a client's OAuth settings. It discovers the endpoints itself. */
function oauthOf(settings: unknown): Entry {
  const given = recordAt(settings, []);
  const redirectPort = Number(URL.parse(String(given.redirectUri))?.port) || undefined;
  return compact({
    clientId: given.clientId ?? given.client_id ?? given.CLIENT_ID,
    clientSecret: given.clientSecret ?? given.client_secret ?? given.CLIENT_SECRET,
    scope: textsIn(given.scopes ?? given.scope).join(' ') || undefined,
    callbackPort: given.callbackPort ?? given.callback_port ?? redirectPort,
  });
}

/** Claude Code and Gemini CLI count `timeout` in milliseconds. A value under `least` has no effect. */
function withTimeout({ timeout, ...entry }: Entry, least: number): Entry {
  const ms = Number(timeout);
  return ms >= least ? { timeoutSeconds: Math.min(ms / 1000, LONGEST_SECONDS), ...entry } : entry;
}

// The most that `timeoutSeconds` takes.
const LONGEST_SECONDS = 2_000_000;

// These steer Codex's own start, approvals and prompts, or become other keys.
const CODEX_ONLY = `startup_timeout_sec startup_timeout_ms startup_readiness required tools
  supports_parallel_tool_calls default_tools_approval_mode omit_tools_from tool_input_schema_max_bytes
  oauth_resource scopes env_vars http_headers env_http_headers bearer_token_env_var enabled_tools
  disabled_tools tool_timeout_sec`.split(/\s+/);

// With any other value, these ask for something that only the client can do.
const DEFAULTS = Object.entries({
  auth: 'oauth',
  environment_id: 'local',
  experimental_environment: 'local',
  authProviderType: 'dynamic_discovery',
  sandboxEnabled: false,
});

function fromCodex(entry: Entry): Entry {
  // Codex passes over a variable that is not set.
  const optional = (name: string) => `\${${name}:-}`;
  const bearer = entry.bearer_token_env_var;
  const inherited = textsIn([entry.env_vars].flat().map((one) => valueAt(one, ['name']) ?? one));
  return {
    ...without(entry, CODEX_ONLY),
    env: {
      ...Object.fromEntries(inherited.map((name) => [name, optional(name)])),
      ...recordAt(entry, ['env']),
    },
    headers: {
      ...recordAt(entry, ['http_headers']),
      ...recordAt(mapStrings(entry.env_http_headers, optional), []),
      ...(typeof bearer === 'string' && { Authorization: `Bearer \${${bearer}}` }),
    },
    oauth: { scopes: entry.scopes, ...recordAt(entry, ['oauth']) },
    include: entry.enabled_tools,
    exclude: entry.disabled_tools,
    timeoutSeconds: entry.tool_timeout_sec,
  };
}

/** Renames each client's own keys. One that is left over stops the import of its server. */
const OWN_KEYS: Partial<Record<ClientId, (entry: Entry) => Entry>> = {
  'claude-code': (entry) => withTimeout(without(entry, ['alwaysLoad']), 1000),
  cursor: ({ auth, ...entry }) => ({ oauth: auth, ...entry }),
  codex: (entry) => compact(fromCodex(entry)),
  gemini: (entry) => withTimeout(without(entry, ['extension']), 1),
};

/** A client's entry as Plugdeck's config writes it. `project` is the folder whose file held it. */
export function translate(id: ClientId, entry: Entry, project?: string): Entry {
  const expanded = recordAt(
    mapStrings(entry, (text) => withOurVariables(id, text, project)),
    [],
  );
  const unused = DEFAULTS.filter(([key, value]) => expanded[key] === value).map(([key]) => key);
  const { oauth, ...rest } = without(OWN_KEYS[id]?.(expanded) ?? expanded, unused);
  const ours = { ...rest, ...compact({ oauth: oauthOf(oauth) }) };
  if (!project || !ours.command) return ours;
  // The client ran it in the project, which the gateway does not know.
  const inProject = (path: unknown) =>
    typeof path !== 'string' || /^[$~]/.test(path) ? path : resolve(project, path);
  const envFile = ours.envFile === undefined ? {} : { envFile: inProject(ours.envFile) };
  return { ...ours, cwd: inProject(ours.cwd ?? '.'), ...envFile };
}
