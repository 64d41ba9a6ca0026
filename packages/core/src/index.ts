export {
  type PlugdeckServer,
  type ServerOptions,
  type StartOptions,
  createServer,
} from './create-server.ts';
export { type ExactNumber, isExactNumber, parseExactJson } from './json/exact.ts';
export type { Call, Caller, Effect, EntryInfo } from './plugin/call.ts';
export { callerValuesIn, fillCallerValues } from './plugin/caller-values.ts';
export {
  type Content,
  audio,
  image,
  resource,
  resourceLink,
  structured,
  text,
} from './plugin/content.ts';
export {
  type CallRecord,
  type Deck,
  type Finding,
  type Handles,
  type Invocation,
  type Listing,
  type Logger,
  type Middleware,
  type Plugin,
  type Remove,
  type Result,
  type ServerFacts,
  definePlugin,
} from './plugin/deck.ts';
export type {
  Completer,
  PromptAnswer,
  PromptDefinition,
  RelayDefinition,
  Relayed,
  ResourceAnswer,
  ResourceDefinition,
  ToolAnswer,
  ToolDefinition,
} from './plugin/entries.ts';
export { escapeMarkdown, fenced, markdownTable } from './plugin/markdown.ts';
export { didYouMean, nearest } from './plugin/nearest.ts';
export {
  type FormAnswer,
  type Question,
  type QuestionKind,
  elicit,
  listRoots,
  sample,
} from './plugin/questions.ts';
export type { JsonSchema, Schema, StandardSchema } from './plugin/schema.ts';
export { type SkillDefinition, readSkill } from './plugin/skill.ts';
export { ToolError, isToolError, messageOf } from './plugin/tool-error.ts';
export { type WatchOptions, watchPath } from './plugin/watch-path.ts';
export { type EvictionOptions, nextToEvict } from './sharing/eviction.ts';
export { FairQueue, type JobOwner, type QueueOptions } from './sharing/fair-queue.ts';
export { type TextPage, characterStart, textPage } from './text/paging.ts';
export { type DataSource, type PerSource, perSource } from './plugin/sources.ts';
export type { View, ViewResult } from './views/runtime.ts';
