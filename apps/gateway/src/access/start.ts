import { type HttpServing, tokenOf } from '@plugdeck/core/host';
import type { Gateway } from '../gateway.ts';
import { Access, hasExpired } from './access.ts';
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
    enforce: (http: HttpServing) => {
      const unfollow = followAccess(file, kernel, (settings) => {
        const keys = [...access.policy.keys.values()];
        access.update(settings);
        guardFirst();
        for (const mistake of access.policy.mistakes) kernel.log.error(mistake);
        for (const key of keys) if (access.isOutdated(key)) http.revokeStored(key);
        http.disconnect((caller) => access.isOutdated(caller));
      });
      // Expiry ends a caller's streams. Its running calls finish, and its session takes a new token.
      const timer = setInterval(() => access.on && http.endStreams(hasExpired), 1000).unref();
      return () => {
        unfollow();
        clearInterval(timer);
      };
    },
  };
}
