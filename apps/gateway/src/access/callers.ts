import type { Caller, EntryInfo } from '@plugdeck/core';
import type { OAuthSettings, ProfileSettings } from './settings.ts';

/** A set of rights. Its limits change in place; any other change makes a new profile. */
export interface Profile {
  readonly name: string;
  readonly sees: (entry: EntryInfo) => boolean;
  settings: ProfileSettings;
}

/** A caller that was let in. */
export interface Member extends Caller {
  /** Absent for one that may do everything. */
  readonly profile?: Profile;
  /** What it was let in by: a key's hash, the provider's settings, `token` or `none`. */
  readonly credential: string | OAuthSettings;
  /** When that stops working, in milliseconds since 1970. */
  readonly expires?: number;
}

/** A caller with this profile's rights. */
export const memberOf = (
  id: string,
  credential: Member['credential'],
  profile?: Profile,
  expires?: number,
): Member => ({ id, sees: profile?.sees, profile, credential, expires });

/** Whether a caller came through the gateway's access rules. */
export const isMember = (caller: Caller): caller is Member => 'credential' in caller;

/** The profile that a caller is held to, if any. */
export const profileOf = (caller: Caller) => (isMember(caller) ? caller.profile : undefined);

/**
 * Whether a caller may see the server's status and other callers' activity: its profile says
 * `"admin": true`, it sent `PLUGDECK_TOKEN`, or authentication is off. The caller of an `open` route
 * was never checked, and is no administrator.
 */
export const isAdmin = (caller: Caller): boolean =>
  isMember(caller) && (caller.profile?.settings.admin ?? true);
