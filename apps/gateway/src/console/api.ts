// What the routes under /console/api/ answer. The page imports these types, and nothing else here.
import type { Snippet } from '@plugdeck/clients/snippets';
import type { CallRecord, EntryInfo, Finding } from '@plugdeck/core';

/** Who the page's token belongs to. */
export interface Session {
  version: string;
  /** Absent when authentication is off. */
  caller?: string;
  admin: boolean;
  /** Whether there is a server to which this caller signs in as themselves. */
  signsIn: boolean;
  /** When this process started, in milliseconds since 1970. */
  startedAt: number;
  /** How long a question to the user stays open. */
  questionSeconds: number;
}

/** What the page adds to the `_meta` of a tool call: an id that no other request has. */
export interface RequestMeta {
  'plugdeck/consoleRequest': string;
}

/** What MCP's lists do not say of an entry: its plugin, and a tool's keywords and kind of text. */
export interface Ownership extends Pick<EntryInfo, 'kind' | 'name' | 'plugin'> {
  keywords?: string;
  markdown?: boolean;
}

/** A finished call. It holds no arguments, no result and no resource's filled-in URI. */
export interface RecentCall extends Pick<CallRecord, 'kind' | 'outcome' | 'ms'> {
  /** Grows with each call. */
  id: number;
  /** Whether it failed or was turned away. */
  problem: boolean;
  /** When it ended, in milliseconds since 1970. */
  at: number;
  name?: string;
  plugin?: string;
  caller: string;
}

/** A task that has not ended. It holds no arguments. */
export interface ListedTask {
  taskId: string;
  tool: string;
  caller: string;
  statusMessage?: string;
  /** Whether it waits for an answer from its client. */
  asking: boolean;
  /** How long it has been a task. */
  ms: number;
}

/** A plugin or an upstream server. */
export interface Part {
  name: string;
  kind: 'plugin' | 'upstream';
  state: 'starting' | 'ready' | 'down' | 'disabled';
  /** How an upstream is reached. */
  transport?: string;
  /** Only of an upstream that starts for each caller, whose entries are then not counted. */
  isolated?: { running: number };
  entries: Record<EntryInfo['kind'], number>;
  calls: number;
  failures: number;
  /** Why it is down or, if it is not, its newest error. */
  lastError?: { message: string; at?: number; fix?: string; stderr?: string };
  /** The last run of its health checks, unless that is old or was since proved wrong. */
  checked?: { at: number; findings: Finding[] };
}

/** The answer to `status` and `checks`. */
export interface Status {
  uptimeSeconds: number;
  parts: Part[];
}

/** How a client reaches this gateway. */
export interface Setup {
  url: string;
  snippets: Snippet[];
}

/** A server to which the caller signs in as themselves. */
export interface ServerConnection {
  name: string;
  host: string;
  /** `lapsed`: the provider no longer renews the sign-in. */
  state: 'in' | 'out' | 'lapsed';
  scope?: string;
  /** What a call has needed, and the next sign-in will ask for. */
  missingScope?: string;
}
