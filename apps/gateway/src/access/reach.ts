import {
  type ServerSettings,
  callerValuesOf,
  hasOwnAuthorization,
  isDisabled,
  namePrefix,
  urlOf,
} from '@plugdeck/upstream';
import { readLogin } from '@plugdeck/upstream/store';
import { mayReach } from './rules.ts';
import type { ProfileSettings } from './settings.ts';

/** Whether callers of a server act through the sign-in of the gateway's owner. */
function usesOwnersLogin(server: ServerSettings) {
  const url = urlOf(server) ?? '';
  return URL.canParse(url) && !hasOwnAuthorization(server) && readLogin(url) !== undefined;
}

function identityAt(server: ServerSettings) {
  const { perCaller, grant, clientId } = server.oauth ?? {};
  const values = callerValuesOf(server).map((name) => `\${${name}}`);
  const told = values.length > 0 ? `, with ${values.join(' and ')}` : '';
  if (perCaller) return { words: `as themselves, after they sign in${told}` };
  if (grant === 'client_credentials') return { words: `as the service account ${clientId}${told}` };
  if (usesOwnersLogin(server)) {
    return {
      words: `as whoever ran "plugdeck login"${told}`,
      unmarked: server.personal === undefined,
    };
  }
  return { words: told ? `as themselves${told}` : 'with the credentials in the config, if any' };
}

/** For each server, whether a profile's callers reach it, and as whom. */
export function describeReach(profile: ProfileSettings, servers: Record<string, ServerSettings>) {
  return Object.entries(servers)
    .filter(([, server]) => !isDisabled(server))
    .map(([name, server]): { name: string; words: string; unmarked?: boolean } => {
      const reached = (personal = false) =>
        mayReach(profile, name, namePrefix(name, server.prefix), personal);
      if (reached(server.personal)) return { name, ...identityAt(server) };
      const why = reached()
        ? `it is personal, and the profile lacks "plugin:${name}"`
        : 'not in the profile';
      return { name, words: `not reached: ${why}` };
    });
}
