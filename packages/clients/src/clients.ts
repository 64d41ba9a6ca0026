/** A server that the client starts. */
export interface StdioServer {
  command: string;
  args: string[];
  env?: Record<string, string>;
}

/** A server that is already running. With `token`, the entry asks for a bearer token. */
export interface HttpServer {
  url: string;
  token?: boolean;
}

/** One server in a client's config. */
export type Entry = Record<string, unknown>;

/** How one MCP client writes its servers down. */
export interface Client {
  title: string;
  /** Its config file, as a person would look for it. */
  file: string;
  format: 'json' | 'toml';
  /** Whether it rejects a file with a BOM, a comment or a trailing comma. */
  strict?: boolean;
  /** Whether the servers that it starts get almost none of the shell's variables. */
  hidesShell?: boolean;
  /** The key that holds its servers. */
  key: string;
  stdio(server: StdioServer): Entry;
  http(server: HttpServer): Entry;
}

/** Plugdeck's name in a client's config. Some clients allow no `_` in it, and count its length. */
export const SERVER_NAME = 'plugdeck';

/** The variable from which a client reads the bearer token. */
export const TOKEN_VARIABLE = 'PLUGDECK_TOKEN';

/** Stands for the token where a client cannot read variables. */
export const TOKEN_PLACEHOLDER = 'YOUR_TOKEN';

const plain = ({ command, args, env }: StdioServer) => ({ command, args, ...(env && { env }) });
const typed = (server: StdioServer) => ({ type: 'stdio', ...plain(server) });
const bearer = (token: boolean | undefined, prefix = '') =>
  token ? { headers: { Authorization: `Bearer \${${prefix}${TOKEN_VARIABLE}}` } } : {};

// A `url` entry crashes Claude Desktop, so mcp-remote bridges. The header's value goes through the
// environment because on Windows an argument is split at its spaces.
function bridged({ url, token }: HttpServer): Entry {
  const args = ['-y', 'mcp-remote', url, '--transport', 'http-only'];
  if (url.startsWith('http:')) args.push('--allow-http');
  if (!token) return { command: 'npx', args };
  args.push('--header', 'Authorization:${AUTH_HEADER}');
  return { command: 'npx', args, env: { AUTH_HEADER: `Bearer ${TOKEN_PLACEHOLDER}` } };
}

/** Every client's name on the command line. */
export const CLIENT_IDS = [
  'claude-desktop',
  'claude-code',
  'cursor',
  'vscode',
  'codex',
  'gemini',
] as const;

/** A client's name on the command line. */
export type ClientId = (typeof CLIENT_IDS)[number];

/** The clients that Plugdeck can set up. */
export const CLIENTS: Record<ClientId, Client> = {
  'claude-desktop': {
    title: 'Claude Desktop',
    file: 'claude_desktop_config.json',
    format: 'json',
    strict: true,
    hidesShell: true,
    key: 'mcpServers',
    stdio: plain,
    http: bridged,
  },
  'claude-code': {
    title: 'Claude Code',
    file: '.mcp.json',
    format: 'json',
    strict: true,
    key: 'mcpServers',
    stdio: typed,
    http: ({ url, token }) => ({ type: 'http', url, ...bearer(token) }),
  },
  cursor: {
    title: 'Cursor',
    file: '~/.cursor/mcp.json',
    format: 'json',
    key: 'mcpServers',
    stdio: plain,
    http: ({ url, token }) => ({ url, ...bearer(token, 'env:') }),
  },
  vscode: {
    title: 'VS Code',
    file: '.vscode/mcp.json',
    format: 'json',
    key: 'servers',
    stdio: typed,
    http: ({ url, token }) => ({ type: 'http', url, ...bearer(token, 'env:') }),
  },
  codex: {
    title: 'Codex',
    file: '~/.codex/config.toml',
    format: 'toml',
    hidesShell: true,
    key: 'mcp_servers',
    stdio: plain,
    http: ({ url, token }) => ({ url, ...(token && { bearer_token_env_var: TOKEN_VARIABLE }) }),
  },
  gemini: {
    title: 'Gemini CLI',
    file: '~/.gemini/settings.json',
    format: 'json',
    key: 'mcpServers',
    stdio: plain,
    http: ({ url, token }) => ({ httpUrl: url, ...bearer(token) }),
  },
};

/** A server as this client writes it. */
export const entryFor = (client: Client, server: StdioServer | HttpServer): Entry =>
  'url' in server ? client.http(server) : client.stdio(server);
