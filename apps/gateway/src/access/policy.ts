import { hash } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { type Caller, didYouMean } from '@plugdeck/core';
import { type Profile, createCaller, rightsOf } from './callers.ts';
import { namePrefix } from '@plugdeck/upstream';
import { compileRules } from './rules.ts';
import type { AccessSettings, Grant, OAuthSettings } from './settings.ts';

/** The form in which a key is stored. */
export const hashOf = (key: string) => hash('sha256', key);

/** The words for a profile that is not in the config. */
export const noProfile = (name: string, profiles: Iterable<string>) =>
  `There is no profile "${name}" under "profiles".${didYouMean(name, profiles)}`;

/** A server that has left the file may still be running, so it stays as personal as it was. */
function personalIn(servers: Required<AccessSettings>['mcpServers'], before?: Policy['personal']) {
  const personal = new Map(before);
  for (const [name, server] of Object.entries(servers)) {
    if (server.personal) personal.set(name, namePrefix(name, server.prefix));
    else personal.delete(name);
  }
  return personal;
}

/** The keys, profiles and grants of one reading of the config. */
export class Policy {
  readonly profiles = new Map<string, Profile>();
  /** Callers by their key's hash. A key whose profile is missing is refused. */
  readonly keys = new Map<string, Caller>();
  /** The servers that only their owner may use, with their prefixes. */
  readonly personal: ReadonlyMap<string, string>;
  readonly oauth?: OAuthSettings;
  readonly grants: Grant[];
  /** What is wrong with the settings. Each of these locks someone out, and lets no one in. */
  readonly mistakes: string[] = [];

  /** Unchanged profiles keep their object from `previous`, so that their sessions go on. */
  constructor({ auth, profiles, mcpServers = {} }: AccessSettings, previous?: Policy) {
    const personal = (this.personal = personalIn(mcpServers, previous?.personal));
    for (const [name, settings] of Object.entries(profiles)) {
      const old = previous?.profiles.get(name);
      const same =
        old &&
        isDeepStrictEqual([rightsOf(old.settings), old.personal], [rightsOf(settings), personal]);
      const profile = same
        ? old
        : {
            name,
            sees: compileRules(settings, personal),
            ownerSees: compileRules(settings),
            personal,
            settings,
          };
      this.profiles.set(name, Object.assign(profile, { settings }));
    }
    for (const [name, { sha256, profile, expires, vars }] of Object.entries(auth?.keys ?? {})) {
      const twin = this.keys.get(sha256);
      if (twin) this.mistakes.push(`"auth.keys.${name}": ${twin.id} is the same key. Keep one.`);
      const granted = twin ? undefined : this.#find(profile, `auth.keys.${name}`);
      const until = expires ? Date.parse(expires) : undefined;
      this.keys.set(
        sha256,
        createCaller(`key:${name}`, { credential: sha256, profile: granted, expires: until, vars }),
      );
    }
    this.oauth = isDeepStrictEqual(auth?.oauth, previous?.oauth) ? previous?.oauth : auth?.oauth;
    this.grants =
      auth?.oauth?.grants ??
      [...this.profiles.keys()]
        .filter((profile) => /^[!-~]+$/.test(profile))
        .map((profile) => ({ scope: `plugdeck:${profile}`, profile }));
    for (const { profile } of this.grants) this.#find(profile, 'auth.oauth.grants');
  }

  #find(name: string, where: string) {
    const profile = this.profiles.get(name);
    if (!profile) this.mistakes.push(`"${where}": ${noProfile(name, this.profiles.keys())}`);
    return profile;
  }
}
