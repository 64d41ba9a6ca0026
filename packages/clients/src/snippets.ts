// This file and its imports use nothing of Node's, so a browser can run them too.
import {
  CLIENTS,
  CLIENT_IDS,
  type Client,
  type ClientId,
  type HttpServer,
  SERVER_NAME,
  type StdioServer,
  TOKEN_PLACEHOLDER,
  TOKEN_VARIABLE,
  entryFor,
} from './clients.ts';
import { tomlTable } from './edit/toml-text.ts';

/** What to paste into one client's config. */
export interface Snippet extends Pick<Client, 'title' | 'file' | 'format'> {
  client: ClientId;
  text: string;
  /** What is left to do after pasting. */
  note?: string;
}

/** One client's ready-to-copy config for a server. It never holds a real token. */
export function snippetFor(id: ClientId, server: StdioServer | HttpServer): Snippet {
  const { title, file, format, key } = CLIENTS[id];
  const entry = entryFor(CLIENTS[id], server);
  const text =
    format === 'toml'
      ? tomlTable([key, SERVER_NAME], entry)
      : JSON.stringify({ [key]: { [SERVER_NAME]: entry } }, null, 2);
  const snippet = { client: id, title, file, format, text };
  if (!('url' in server && server.token)) return snippet;
  const note =
    'command' in entry
      ? `Replace ${TOKEN_PLACEHOLDER} with your token.`
      : `Set ${TOKEN_VARIABLE} to your token before you start ${title}.`;
  return { ...snippet, note };
}

/** Every client's ready-to-copy config for a server. */
export const clientSnippets = (server: StdioServer | HttpServer): Snippet[] =>
  CLIENT_IDS.map((id) => snippetFor(id, server));
