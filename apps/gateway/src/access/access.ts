import type { IncomingMessage } from 'node:http';
import { isDeepStrictEqual } from 'node:util';
import type { Caller, Logger } from '@plugdeck/core';
import { ANONYMOUS, HttpError, StartupError, bearerOf } from '@plugdeck/core/host';
import { createCaller, identityOf, profileOf } from './callers.ts';
import { Challenges } from './challenge.ts';
import { grantFor } from './grants.ts';
import { Policy, hashOf, noProfile } from './policy.ts';
import { Provider } from './provider.ts';
import type { AccessSettings } from './settings.ts';
import type { Token } from './tokens.ts';

/** What the command line, the environment and the rest of the config add. */
export interface AccessOptions {
  /** `PLUGDECK_TOKEN`. */
  token?: string;
  /** The profile of those who have none of their own: `--profile`. */
  profile?: string;
  publicUrl?: string;
  log: Logger;
}

/** Whether a caller's key or token has run out. */
export const hasExpired = (caller: Caller): boolean =>
  (identityOf(caller)?.expires ?? Infinity) <= Date.now();

/** Authenticates requests. */
export class Access {
  /** Whether credentials are asked for. Once on it stays on, whatever becomes of the file. */
  on: boolean;
  policy: Policy;
  readonly challenges: Challenges;
  readonly #tokenHash?: string;
  #provider?: Provider;
  readonly #options: AccessOptions;

  constructor(settings: AccessSettings, options: AccessOptions) {
    this.#options = options;
    const { token, profile, publicUrl } = options;
    this.policy = new Policy(settings);
    this.on = settings.auth !== undefined || token !== undefined;
    this.challenges = new Challenges(() => this.policy, publicUrl);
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
  anonymous({ local = false } = {}): Caller {
    return this.#withDefaultProfile(ANONYMOUS.id, 'none', local);
  }

  /** Names a request's caller, or throws the refusal. */
  authenticate(request: IncomingMessage): Caller | Promise<Caller> {
    if (!this.on) return this.anonymous();
    const sent = bearerOf(request);
    if (!sent) throw this.challenges.missing(request);
    const hash = hashOf(sent);
    if (hash === this.#tokenHash) return this.#withDefaultProfile('token', 'token');
    const { keys, oauth } = this.policy;
    const key = keys.get(hash);
    if (key) return this.#admit(request, key, 'key');
    if (!oauth || !sent.includes('.')) {
      throw this.challenges.invalid(request, 'The key or token is wrong.');
    }

    if (this.#provider?.settings !== oauth) this.#provider = new Provider(oauth, this.#options.log);
    const admit = (token: Token | string) => {
      // The file may have changed while the token was checked.
      if (this.policy.oauth !== oauth) return this.authenticate(request);
      if (typeof token === 'string') throw this.challenges.invalid(request, token);
      const grant = grantFor(token.claims, this.policy.grants);
      const profile = grant && this.policy.profiles.get(grant.profile);
      const identity = { credential: oauth, profile, expires: token.expires, claims: token.claims };
      return this.#admit(request, createCaller(`oauth:${token.subject}`, identity), 'token');
    };
    const known = this.#provider.known(hash);
    return known ? admit(known) : this.#provider.check(sent, hash).then(admit);
  }

  /** Whether a caller that was let in has since lost its key, or its rights have changed. */
  isOutdated(caller: Caller): boolean {
    const identity = identityOf(caller);
    if (!identity) return false;
    const { credential, profile, expires, vars } = identity;
    if (profile && profile !== this.policy.profiles.get(profile.name)) return true;
    if (typeof credential !== 'string') return credential !== this.policy.oauth;
    if (credential === 'none') return this.on;
    if (credential === 'token') return false;
    const key = this.policy.keys.get(credential);
    const now = key?.id === caller.id ? identityOf(key) : undefined;
    return (
      !now ||
      now.profile !== profile ||
      now.expires !== expires ||
      !isDeepStrictEqual(now.vars, vars)
    );
  }

  #admit(request: IncomingMessage, caller: Caller, what: string) {
    if (hasExpired(caller)) {
      throw this.challenges.invalid(request, `The ${what} has expired.`, caller);
    }
    if (!profileOf(caller)) throw this.challenges.noProfile(request, caller);
    return caller;
  }

  #withDefaultProfile(id: string, credential: string, local = false) {
    if (this.#options.profile === undefined) return createCaller(id, { credential }, local);
    const profile = this.policy.profiles.get(this.#options.profile);
    if (!profile) throw new HttpError(403, "This server's --profile is no longer in its config.");
    return createCaller(id, { credential, profile }, local);
  }
}
