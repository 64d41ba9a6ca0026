// What a program that hosts plugins, such as the gateway, builds on. Plugins do not import it.
export { Unanswered, requireCapability } from './call/ask.ts';
export { listMembers } from './call/discovery.ts';
export type { RequestContext } from './call/request-context.ts';
export { type Request, invoke } from './call/pipeline.ts';
export type { Scopes } from './catalog/catalog.ts';
export type { ToolEntry } from './catalog/entry.ts';
export { assertJson } from './catalog/json-value.ts';
export { decodings, glob, readings } from './catalog/patterns.ts';
export { headerParameters } from './catalog/header-parameters.ts';
export { SKILLS, SkillFolder, foldersOf, skillRoot } from './catalog/skill-folder.ts';
export { matcher } from './catalog/uri-template.ts';
export { ownerOf } from './kernel/handles.ts';
export { ANONYMOUS, Kernel, LOCAL_CALLER, type LoadedPlugin } from './kernel/kernel.ts';
export { type Limits, limitsSchema } from './kernel/limits.ts';
export { writeLog } from './kernel/logger.ts';
export { type PluginSetup, isPlugin, loadPlugin } from './kernel/plugins.ts';
export { SECRET_NAME, Secrets } from './kernel/secrets.ts';
export { StartupError } from './kernel/startup-error.ts';
export {
  type ConfigFile,
  parseJsonc,
  readConfigFile,
  readTextFile,
  userFolder,
} from './launch/config-file.ts';
export { checkConfig, configShape, pluginSettings } from './launch/config.ts';
export {
  type ServingFlags,
  addServingFlags,
  configFlag,
  httpOptions,
  tokenOf,
} from './launch/flags.ts';
export { main, untilStopped } from './launch/main.ts';
export { createProgram } from './launch/program.ts';
export { saveFile } from './launch/save-file.ts';
export { type Serving, serve } from './launch/serve.ts';
export { reserveStdout } from './launch/stdout.ts';
export { escapeVariables, expandVariables } from './launch/variables.ts';
export { Cookies } from './outbound/cookies.ts';
export { agentOptions, boundedBody, takeBasicCredentials } from './outbound/http-basics.ts';
export { type CallerValues, claimAt, setCallerValues } from './plugin/caller-values.ts';
export { type SkillManifest, skillDigest } from './plugin/skill.ts';
export { Binding } from './protocol/binding.ts';
export { MODERN } from './protocol/revisions.ts';
export { decrypt, encrypt } from './storage/cipher.ts';
export { DiskStorage } from './storage/disk.ts';
export { Records, type Storage } from './storage/records.ts';
export { Promotion } from './tasks/promotion.ts';
export type { CallerIdentity, RunningTask, Tasks } from './tasks/tasks.ts';
export { bearerOf, isLoopback } from './transport/http/guard.ts';
export {
  HttpError,
  notFound,
  openEventStream,
  sendEvent,
  sendJson,
} from './transport/http/respond.ts';
export type { HttpServing } from './transport/http/server.ts';
export type {
  Arrival,
  HttpOptions,
  MovableSessions,
  Replicas,
  Route,
} from './transport/http/settings.ts';
export { resumedCall } from './transport/http/session/event-id.ts';
export { noSession } from './transport/http/session/sessions.ts';
export { mirroredHeaders } from './transport/http/mirrored-headers.ts';
export { cancelledBy, parseMessage } from './transport/message.ts';
export { LineSplitter, type Outline, outlineOf } from './transport/lines.ts';
export { isRecord, toJsonSchema } from './validation/json-schema.ts';
export { APPS, VIEW_TYPE, appOnly, isFor, viewOf, withView } from './views/apps.ts';
