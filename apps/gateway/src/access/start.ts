import { type Caller, messageOf } from '@plugdeck/core';
import { type HttpServing, tokenOf } from '@plugdeck/core/host';
import type { CallerLogins } from '@plugdeck/upstream/caller-logins';
import type { Gateway } from '../gateway.ts';
import { Access, hasExpired } from './access.ts';
import { identityOf } from './callers.ts';
import { followAccess } from './follow.ts';
import { RateWindows, type SharedCount } from './rate.ts';
import { guardSources } from './source-guard.ts';
import { throttle } from './throttle.ts';

/** Applies the config's keys and profiles to a gateway. */
export function startAccess(gateway: Gateway, profile?: string, shared?: SharedCount) {
  const { kernel, config, file } = gateway;
  const access = new Access(config, {
    token: tokenOf(kernel),
    profile,
    publicUrl: config.http.publicUrl,
    log: kernel.log,
  });
  const limit = throttle(new RateWindows(shared));
  // The guards go before plugins' middleware, which may answer by itself. Only profiles need them.
  const guardFirst = () => {
    if (access.policy.profiles.size === 0 || kernel.middleware.has(limit)) return;
    const chain = [limit, guardSources, ...kernel.middleware];
    kernel.middleware.clear();
    for (const one of chain) kernel.middleware.add(one);
  };
  guardFirst();

  return {
    access,
    /** Follows the file and the clock, and ends what is left without rights. Returns how to stop. */
    enforce: (http: HttpServing, logins: CallerLogins) => {
      const unfollow = followAccess(file, kernel, (settings) => {
        const { keys } = access.policy;
        access.update(settings);
        const revoked = [...keys].filter(
          ([hash, { id }]) => access.policy.keys.get(hash)?.id !== id,
        );
        for (const [, caller] of revoked) {
          kernel.handles.forget(caller);
          logins.forget(caller).catch((error: unknown) => {
            kernel.log.error(`Cannot delete the sign-ins of ${caller.id}. ${messageOf(error)}`);
          });
        }
        guardFirst();
        for (const mistake of access.policy.mistakes) kernel.log.error(mistake);
        for (const key of keys.values()) if (access.isOutdated(key)) http.revokeStored(key);
        http.disconnect((caller) => access.isOutdated(caller));
      });
      // Expiry ends a caller's streams. Its running calls finish, and its session takes a new token.
      const timer = setInterval(() => {
        if (!access.on) return;
        http.endStreams(hasExpired);
        // A token is followed by the next, while a key that has run out is as good as revoked.
        const keyExpired = (caller: Caller) => !identityOf(caller)?.claims && hasExpired(caller);
        gateway.upstreams.disconnect((caller) => access.isOutdated(caller) || keyExpired(caller));
      }, 1000).unref();
      return () => {
        unfollow();
        clearInterval(timer);
      };
    },
  };
}
