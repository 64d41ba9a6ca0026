import { openClientFile } from '../client-file.ts';
import { CLIENTS, type ClientId, type Entry } from '../clients.ts';
import type { Document } from '../edit/document.ts';
import { type Scope, thisMachine } from '../locations.ts';
import { recordAt } from '../values.ts';
import { claudeCodeState, projectRecords } from './claude-code.ts';
import { type Place, type Refusal, textsIn } from './client-state.ts';
import { cursorRefusal, vscodeRefusal } from './editors.ts';
import { codexRefusal, geminiRefusal } from './terminal-clients.ts';

/** One of a client's servers. */
export interface FoundServer {
  name: string;
  entry: Entry;
  /** The setting, outside the entry, by which the user turned it off. */
  refusedBy?: string;
}

type Reader = (
  userFile: Document,
  place: Place,
) => { refusal?: Refusal; deniedTools?: (name: string) => string[] };

const READERS: Record<ClientId, Reader> = {
  'claude-desktop': () => ({}),
  'claude-code': ({ data }, place) => claudeCodeState(data, place),
  cursor: (_, place) => ({ refusal: cursorRefusal(place) }),
  vscode: (_, place) => ({ refusal: vscodeRefusal(place) }),
  codex: ({ data }, place) => ({ refusal: codexRefusal(data, place) }),
  gemini: ({ path }, place) => ({ refusal: geminiRefusal(path, place) }),
};

/** A client's servers in one scope, with that scope's `file` and all `files` that hold them. */
export function findServers(id: ClientId, scope: Scope, machine = thisMachine()) {
  const file = openClientFile(id, scope, machine);
  const userFile = scope === 'user' ? file : openClientFile(id, 'user', machine);
  // `claude mcp add` keeps a project's servers in the user's file, unless told otherwise.
  const local =
    id === 'claude-code' && scope === 'project' ? projectRecords(userFile.data, machine) : [];
  const entries = new Map(
    [file.data, ...local].flatMap((data) => Object.entries(recordAt(data, [CLIENTS[id].key]))),
  );
  const { refusal, deniedTools } = READERS[id](userFile, { ...machine, scope });

  const servers = [...entries].map(([name, written]): FoundServer => {
    const entry = recordAt(written, []);
    const denied = deniedTools?.(name) ?? [];
    const hidden = denied.length > 0 && { exclude: [...textsIn(entry.exclude), ...denied] };
    return { name, entry: { ...entry, ...hidden }, refusedBy: refusal?.(name, entry) || undefined };
  });
  return { servers, file, files: local.length > 0 ? [file, userFile] : [file] };
}
