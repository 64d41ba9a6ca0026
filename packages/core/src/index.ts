export {
  type PlugdeckServer,
  type ServerOptions,
  type StartOptions,
  createServer,
} from './create-server.js';
export type { Call, Caller, Effect, EntryInfo } from './plugin/call.js';
export {
  type Content,
  audio,
  image,
  resource,
  resourceLink,
  structured,
  text,
} from './plugin/content.js';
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
} from './plugin/deck.js';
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
} from './plugin/entries.js';
export { escapeMarkdown, fenced, markdownTable } from './plugin/markdown.js';
export { didYouMean, nearest } from './plugin/nearest.js';
export {
  type FormAnswer,
  type Question,
  type QuestionKind,
  elicit,
  listRoots,
  sample,
} from './plugin/questions.js';
export type { JsonSchema, Schema } from './plugin/schema.js';
export { ToolError, isToolError, messageOf } from './plugin/tool-error.js';
