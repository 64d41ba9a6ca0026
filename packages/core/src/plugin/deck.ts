import type {
  CallToolResult,
  GetPromptResult,
  Prompt,
  ReadResourceResult,
  Resource,
  ResourceTemplateType,
  Tool,
} from '@modelcontextprotocol/server';
import type { Call, Caller, EntryInfo } from './call.ts';
import type {
  PromptDefinition,
  RelayDefinition,
  ResourceDefinition,
  ToolDefinition,
} from './entries.ts';
import type { Schema, StandardSchema } from './schema.ts';
import type { SkillDefinition } from './skill.ts';
import type { PerSource } from './sources.ts';

/** Undoes a registration. */
export type Remove = () => void;

/** The result of a tool call, a resource read or a prompt. */
export type Result = CallToolResult | ReadResourceResult | GetPromptResult;

/** A request on its way to an entry that the caller may use. Its arguments are not yet checked. */
export interface Invocation {
  readonly entry: EntryInfo;
  /** The name or URI that was asked for. */
  readonly target: string;
  args: Record<string, unknown>;
  readonly call: Call;
}

/** Wraps every tool call, resource read and prompt of every plugin. Throw a `ToolError` to refuse. */
export type Middleware = (
  invocation: Invocation,
  next: () => Promise<Result>,
) => Result | Promise<Result>;

/** How one request ended, also one that reached no entry. */
export interface CallRecord extends Pick<Invocation, 'target' | 'args'> {
  readonly kind: EntryInfo['kind'];
  /** Absent when nothing has that name. */
  readonly entry?: EntryInfo;
  readonly caller: Caller;
  readonly outcome:
    'ok' | 'error' | 'asked' | 'cancelled' | 'timeout' | 'refused' | 'denied' | 'unknown';
  readonly ms: number;
}

/** Writes JSON lines to stderr, with secrets removed. */
export type Logger = Record<
  'debug' | 'info' | 'warn' | 'error',
  (message: string, fields?: Record<string, unknown>) => void
>;

/**
 * Values kept for one caller between calls, such as the rest of a long answer. All plugins share
 * one bounded store, so a value may expire or be pushed out at any time.
 */
export interface Handles<Value> {
  /**
   * Keeps `value`, which takes about `bytes` of memory. Returns `key` if one is given, else a new
   * unguessable handle of letters, digits, `_` and `-`. A cursor may add `.` and a suffix to it.
   */
  put(call: Call, value: Value, bytes: number, key?: string): string;
  /** The value, if it is still kept and belongs to this caller. */
  get(call: Call, handle: string): Value | undefined;
}

/** One result of a health check. */
export interface Finding {
  ok: boolean;
  message: string;
  /** What to do about it. */
  fix?: string;
}

/** What one caller can see. */
export interface Listing {
  readonly tools: readonly Tool[];
  readonly resources: readonly Resource[];
  readonly resourceTemplates: readonly ResourceTemplateType[];
  readonly prompts: readonly Prompt[];
}

/** The running server, without secrets, paths or environment. */
export interface ServerFacts {
  name: string;
  version: string;
  /** The plugins with an entry that the caller can see. */
  plugins: string[];
  limits: Readonly<Record<string, number>>;
}

/** Where a plugin registers what it offers. Entries may be added and removed at any time. */
export interface Deck {
  addTool<Parameters extends Schema, Output extends Schema | undefined = undefined>(
    tool: ToolDefinition<Parameters, Output> | PerSource<ToolDefinition<Parameters, Output>>,
  ): Remove;
  addResource(resource: ResourceDefinition | PerSource<ResourceDefinition>): Remove;
  addPrompt<Parameters extends Schema>(prompt: PromptDefinition<Parameters>): Remove;
  /** Serves a skill's files byte for byte, and as a prompt for clients without skills. */
  addSkill(skill: SkillDefinition): Remove;
  addRelay(relay: RelayDefinition): Remove;
  use(middleware: Middleware): Remove;
  /** Hears how every request ended. */
  onCall(listener: (record: CallRecord) => void): Remove;
  /**
   * Adds a check for `plugdeck doctor` and the console, which runs only when asked for. Add one for
   * each service, so that each has its own verdict; `name` leads that of one that hangs or throws.
   */
  onCheck(check: (signal: AbortSignal) => Finding[] | Promise<Finding[]>, name?: string): Remove;
  /** Runs at shutdown, after the last call. */
  onClose(close: () => unknown): Remove;
  readonly log: Logger;
  /** Read environment variables here, so that tests can set them. They beat the config file. */
  readonly env: Readonly<Record<string, string | undefined>>;
  /** False for a built-in that is on only by default: no config or flag names it. */
  readonly named: boolean;
  /** Makes a configured path absolute: from the config file's folder, with `~` as home. */
  resolvePath(path: string): string;
  /** Removes this value from every log line and error message from now on. */
  secret(value: string | undefined): void;
  /** A new, separate part of the server's handle store. */
  handles<Value>(): Handles<Value>;
  listing(caller: Caller): Listing;
  facts(caller: Caller): ServerFacts;
}

/** A plugin is plain data, so it may bring its own copy of this package and of zod. */
export interface Plugin<Config = unknown> {
  name: string;
  /** The plugin's settings. A key that it does not name stops start-up. */
  config?: StandardSchema<Config>;
  /** The environment variables that it reads, for docs and registries. */
  variables?: Record<string, { description: string; secret?: boolean }>;
  /** Keep it quick: import heavy libraries and connect on first use. */
  register(deck: Deck, config: Config): void | Promise<void>;
}

/** Gives a plugin its types. */
export function definePlugin<Config = undefined>(plugin: Plugin<Config>): Plugin<Config> {
  return plugin;
}
