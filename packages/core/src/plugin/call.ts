import type { LoggingLevel } from '@modelcontextprotocol/server';
import type { Answers, Question, QuestionKind, Resumed, Round } from './questions.ts';
import type { DataSource } from './sources.ts';

/** What running an entry may do. It sets the MCP annotations and drives read-only profiles. */
export type Effect = 'read' | 'write' | 'destroy';

/** What access rules and middleware know of a tool, resource or prompt. */
export interface EntryInfo {
  readonly kind: 'tool' | 'resource' | 'prompt';
  /** As clients see it: the prefixed name, or a resource's URI or URI template. */
  readonly name: string;
  readonly plugin: string;
  readonly effect: Effect;
  /** On a resource template, and on each of its members, whose `name` is then its own URI. */
  readonly uriTemplate?: string;
  /** Set when `sees` is asked about the view of a tool that the caller may use. */
  readonly isView?: boolean;
  /** The data sources that it reaches, if `perSource` defined it. */
  readonly sources?: readonly DataSource[];
  /** Set when `sees` is asked about the entry's use on one of those sources. */
  readonly source?: DataSource;
  /** On a skill's files and its prompt: its `SKILL.md`, every file's URI, and that prompt's name. */
  readonly skill?: { uri: string; uris: readonly string[]; prompt?: string };
  /** Set on another server's entry. `plugin` is then that server's name. */
  readonly relayed?: boolean;
  /** Set on an entry that exists only for the callers of one scope. */
  readonly scope?: string;
  /** On another server's entry: whose credentials its calls carry. */
  readonly actsAs?: () => string;
}

/** Who is calling. Unauthenticated callers count as one caller. */
export interface Caller {
  readonly id: string;
  /** Whether it started this process, over stdio or the command line, and so can open its files. */
  readonly local?: boolean;
  /**
   * Whether this caller may see and use an entry; left out, everything. Lists are cached per
   * function, so share one among callers with the same rights, and keep its answers constant.
   */
  readonly sees?: (entry: EntryInfo) => boolean;
}

/** One running request, the same on every transport and protocol revision. */
export interface Call {
  /** Aborts when the client cancels or leaves, and at the deadline. Pass it to what you wait on. */
  readonly signal: AbortSignal;
  readonly caller: Caller;
  /** The request's `_meta`, without the protocol's own keys. */
  readonly meta: Readonly<Record<string, unknown>>;
  /** Reports progress, if the client asked for it. `done` must grow. */
  progress(done: number, total?: number, message?: string): void;
  /** Sends a log message to the client, if it asked for that level. */
  log(level: LoggingLevel, data: unknown, logger?: string): void;
  /** Reports progress that has no measure, such as the step that the work is at. */
  status(message: string): void;
  /** Whether progress, a log message or a task can reach the client. */
  hears(kind: 'progress' | 'log' | 'task'): boolean;
  /** Makes this call a task now, if its client takes tasks. Any long call becomes one by itself. */
  becomeTask(): void;
  /** Runs `stop` when `signal` would abort, or now if it has. It costs far less than a signal. */
  onStop(stop: () => void): void;
  /** Whether the client can answer this kind of question or, for `apps`, shows views. */
  can(kind: QuestionKind): boolean;
  /**
   * Asks the client. An unanswered question ends this run, and the handler starts again with the
   * answers so far: ask before any side effect, and let the rejection pass.
   */
  ask<Questions extends Record<string, Question>>(
    questions: Questions,
  ): Promise<Answers<Questions>>;
  /**
   * Ends this run with a round of questions: `throw call.suspend(round)`. The next run finds that
   * round alone in `resumed`. It throws a `ToolError`, and ends nothing, if the client cannot be asked.
   */
  suspend(round: Round): Error;
  readonly resumed?: Resumed;
}
