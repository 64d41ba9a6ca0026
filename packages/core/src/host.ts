// What a program that hosts plugins, such as the gateway, builds on. Plugins do not import it.
export { Unanswered } from './call/ask.js';
export { listMembers } from './call/discovery.js';
export type { Exchange } from './call/exchange.js';
export { type Request, invoke } from './call/pipeline.js';
export type { ToolEntry } from './catalog/entry.js';
export { assertJson } from './catalog/json-value.js';
export { mirrorsHeaders } from './catalog/tool.js';
export { matcher } from './catalog/uri-template.js';
export { ownerOf } from './kernel/handles.js';
export { ANONYMOUS, Kernel, type LoadedPlugin } from './kernel/kernel.js';
export { type Limits, limitsSchema } from './kernel/limits.js';
export { writeLog } from './kernel/logger.js';
export { type PluginSetup, isPlugin, loadPlugin } from './kernel/plugins.js';
export { SECRET_NAME, Secrets } from './kernel/secrets.js';
export { StartupError } from './kernel/startup-error.js';
export {
  type ConfigFile,
  parseJsonc,
  readConfigFile,
  readTextFile,
  userFolder,
} from './launch/config-file.js';
export { checkConfig, configShape, pluginSettings } from './launch/config.js';
export {
  type ServingFlags,
  addServingFlags,
  configFlag,
  httpOptions,
  tokenOf,
} from './launch/flags.js';
export { main, untilStopped } from './launch/main.js';
export { createProgram } from './launch/program.js';
export { type Serving, serve } from './launch/serve.js';
export { reserveStdout } from './launch/stdout.js';
export { escapeVariables, expandVariables } from './launch/variables.js';
export { Binding } from './protocol/binding.js';
export { MODERN } from './protocol/revisions.js';
export { bearerOf, isLoopback } from './transport/http/guard.js';
export { HttpError, openEventStream, sendEvent, sendJson } from './transport/http/respond.js';
export type { HttpServing } from './transport/http/server.js';
export type { Arrival, HttpOptions, Replicas, Route } from './transport/http/settings.js';
export { noSession } from './transport/http/sessions.js';
export { parseRelayed, wireJson } from './transport/big-integers.js';
export { LineSplitter } from './transport/lines.js';
export { isRecord, toJsonSchema } from './validation/json-schema.js';
