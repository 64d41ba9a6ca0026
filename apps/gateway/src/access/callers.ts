import type { Caller, EntryInfo } from '@plugdeck/core';
import { type CallerValues, setCallerValues } from '@plugdeck/core/host';
import { type ServerSettings, namePrefix } from '@plugdeck/upstream';
import { mayReach } from './rules.ts';
import type { OAuthSettings, ProfileSettings } from './settings.ts';

/** A set of rights. Its limits change in place; any other change makes a new profile. */
export interface Profile {
  readonly name: string;
  readonly sees: (entry: EntryInfo) => boolean;
  /** The same for the gateway's owner under `--profile`, from whom no server is kept as personal. */
  readonly ownerSees: (entry: EntryInfo) => boolean;
  /** The personal servers, with their prefixes. */
  readonly personal: ReadonlyMap<string, string>;
  settings: ProfileSettings;
}

/** The part of a profile that says what its callers may see. */
export const rightsOf = ({ allow, deny, readOnly, admin }: ProfileSettings) => [
  allow,
  deny,
  readOnly,
  admin,
];

/** What the gateway knows of a caller that it has authenticated. */
interface Identity extends CallerValues {
  /** A key's hash, the provider's settings, `token` or `none`. */
  readonly credential: string | OAuthSettings;
  /** Absent for a caller who may do everything. */
  readonly profile?: Profile;
  /** When the credential stops working, in milliseconds since 1970. */
  readonly expires?: number;
}

// Plugins get the caller object, and may log or return it, so it holds none of this.
const identities = new WeakMap<Caller, Identity>();

const isOwner = ({ credential }: Identity) => credential === 'token' || credential === 'none';

/** A caller with the rights of this identity's profile. */
export function createCaller(id: string, identity: Identity, local = false): Caller {
  const sees = identity.profile?.[isOwner(identity) ? 'ownerSees' : 'sees'];
  const caller = Object.freeze({ id, sees, ...(local && { local }) });
  identities.set(caller, identity);
  setCallerValues(caller, identity);
  return caller;
}

/** Absent for a caller that did not pass the gateway's authentication, as on an `open` route. */
export const identityOf = (caller: Caller): Identity | undefined => identities.get(caller);

/** The profile that a caller is held to, if any. */
export const profileOf = (caller: Caller) => identityOf(caller)?.profile;

/**
 * Whether a caller may see the server's status and other callers' activity: its profile says
 * `"admin": true`, it sent `PLUGDECK_TOKEN`, or authentication is off.
 */
export const isAdmin = (caller: Caller): boolean =>
  identities.has(caller) && (profileOf(caller)?.settings.admin ?? true);

/** Whether a caller's profile could allow anything of a server. */
export function reaches(caller: Caller, server: string, { prefix }: ServerSettings): boolean {
  const identity = identityOf(caller);
  if (!identity?.profile) return true;
  const personal = !isOwner(identity) && identity.profile.personal.has(server);
  return mayReach(identity.profile.settings, server, namePrefix(server, prefix), personal);
}
