export { clientNamed, openClientFile, saveClientFile, strictnessProblem } from './client-file.ts';
export {
  CLIENTS,
  CLIENT_IDS,
  type ClientId,
  type Entry,
  SERVER_NAME,
  entryFor,
} from './clients.ts';
export { Document } from './edit/document.ts';
export { type Change, editConfig } from './edit/edit-config.ts';
export { type FoundServer, findServers } from './import/find-servers.ts';
export { translate } from './import/translate.ts';
export { cacheHolding, launcher } from './launcher.ts';
export { type Scope, configPath } from './locations.ts';
export { flagOf, gatewayAt, isGateway, wordsOf } from './recognise.ts';
export { mergedArguments, mergedEntry } from './reinstall.ts';
export { snippetFor } from './snippets.ts';
export { recordAt, valueAt } from './values.ts';
