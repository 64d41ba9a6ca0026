import type { IncomingMessage } from 'node:http';
import type { Caller } from '@plugdeck/core';
import { ANONYMOUS, HttpError, StartupError, bearerOf } from '@plugdeck/core/host';
import { type Member, isMember, memberOf } from './callers.js';
import { Policy, hashOf, noProfile } from './policy.js';
import type { AccessSettings } from './settings.js';

/** What the command line and the environment add to the config. */
export interface AccessOptions {
  /** `PLUGDECK_TOKEN`. */
  token?: string;
  /** The profile of those who have none of their own: `--profile`. */
  profile?: string;
}

/** Decides who a request is from. */
export class Access {
  /** Whether credentials are asked for. Once on it stays on, whatever becomes of the file. */
  on: boolean;
  policy: Policy;
  readonly #profile?: string;
  readonly #tokenHash?: string;

  constructor(settings: AccessSettings, { token, profile }: AccessOptions) {
    this.policy = new Policy(settings);
    this.on = settings.auth !== undefined || token !== undefined;
    this.#profile = profile;
    this.#tokenHash = token && hashOf(token);
    const { mistakes, profiles } = this.policy;
    if (mistakes.length > 0) throw new StartupError(mistakes.join(' '));
    if (profile !== undefined && !profiles.has(profile)) {
      throw new StartupError(`--profile: ${noProfile(profile, profiles.keys())}`);
    }
  }

  update(settings: AccessSettings): void {
    this.policy = new Policy(settings, this.policy);
    this.on ||= settings.auth !== undefined;
  }

  /** The caller where no one is asked who they are. */
  anonymous(): Member {
    return this.#unnamed(ANONYMOUS.id, 'none');
  }

  authenticate(request: IncomingMessage): Member {
    if (!this.on) return this.anonymous();
    const sent = bearerOf(request);
    if (!sent)
      throw new HttpError(401, 'Send "Authorization: Bearer <key>".', {
        'www-authenticate': 'Bearer',
      });
    const hash = hashOf(sent);
    if (hash === this.#tokenHash) return this.#unnamed('token', 'token');
    const key = this.policy.keys.get(hash);
    if (!key || (key.expires ?? Infinity) <= Date.now()) {
      throw new HttpError(401, key ? 'The key has expired.' : 'The key or token is wrong.', {
        'www-authenticate': 'Bearer error="invalid_token"',
      });
    }
    if (!key.profile) throw new HttpError(403, 'This key has no profile.');
    return key;
  }

  /** Whether a caller that was let in has since lost its key, or its rights have changed. */
  isOutdated(caller: Caller): boolean {
    if (!isMember(caller)) return false;
    const { id, credential, profile } = caller;
    if (profile && profile !== this.policy.profiles.get(profile.name)) return true;
    if (credential === 'none') return this.on;
    if (credential === 'token') return false;
    const key = this.policy.keys.get(credential);
    return key?.id !== id || key.profile !== profile;
  }

  #unnamed(id: string, credential: string) {
    if (this.#profile === undefined) return memberOf(id, credential);
    const profile = this.policy.profiles.get(this.#profile);
    if (!profile) throw new HttpError(403, "This server's --profile is no longer in its config.");
    return memberOf(id, credential, profile);
  }
}
