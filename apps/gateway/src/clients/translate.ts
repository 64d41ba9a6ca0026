import { homedir } from 'node:os';
import { basename, resolve, sep } from 'node:path';
import { StartupError, escapeVariables, isRecord } from '@plugdeck/core/host';
import type { ClientId, Entry } from './clients.ts';
import { recordAt } from './values.ts';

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
  if (id === 'claude-code') return text;
  if (id === 'gemini') return text.replace(/\$([A-Za-z_]\w*)/g, '${$1}');
  // Text that this client passes on as it is must not become a variable here.
  if (id === 'claude-desktop' || id === 'codex') return escapeVariables(text);
  return text.replace(/\$\{([^{}]+)\}/g, (whole, name: string) =>
    editorVariable(whole, name, project),
  );
}

const CODEX_NAMES: Record<string, string> = {
  enabled_tools: 'include',
  disabled_tools: 'exclude',
  tool_timeout_sec: 'timeoutSeconds',
};

// The first four become `env` and `headers`; the others steer Codex's own start.
const CODEX_ONLY =
  /^(?:env_vars|(?:env_)?http_headers|bearer_token_env_var|startup_timeout_\w+|required)$/;

function fromCodex(entry: Entry): Entry {
  // Codex passes over a variable that is not set.
  const optional = (name: unknown) => `\${${String(name)}:-}`;
  const { env_vars: inherited, bearer_token_env_var: bearer } = entry;
  const env = {
    ...Object.fromEntries([inherited ?? []].flat().map((name) => [name, optional(name)])),
    ...recordAt(entry, ['env']),
  };
  const headers = {
    ...recordAt(entry, ['http_headers']),
    ...recordAt(mapStrings(entry.env_http_headers, optional), []),
    ...(typeof bearer === 'string' && { Authorization: `Bearer \${${bearer}}` }),
  };
  return Object.fromEntries([
    ...Object.entries(entry)
      .filter(([key]) => !CODEX_ONLY.test(key))
      .map(([key, value]) => [CODEX_NAMES[key] ?? key, value]),
    ...Object.entries({ env, headers }).filter(([, values]) => Object.keys(values).length > 0),
  ]);
}

/** A client's entry as Plugdeck's config writes it. `project` is the folder whose file held it. */
export function translate(id: ClientId, entry: Entry, project?: string): Entry {
  const expanded = recordAt(
    mapStrings(entry, (text) => withOurVariables(id, text, project)),
    [],
  );
  const ours = id === 'codex' ? fromCodex(expanded) : expanded;
  if (!project || !ours.command) return ours;
  // The client ran it in the project; the gateway would run it in the config's folder.
  const inProject = (path: unknown) =>
    typeof path !== 'string' || /^[$~]/.test(path) ? path : resolve(project, path);
  const envFile = ours.envFile === undefined ? {} : { envFile: inProject(ours.envFile) };
  return { ...ours, cwd: inProject(ours.cwd ?? '.'), ...envFile };
}
