import { type HttpServing, tokenOf } from '@plugdeck/core/host';
import type { Gateway } from '../gateway.ts';
import { Access, hasExpired } from './access.ts';
import { followAccess } from './follow.ts';
import { RateWindows, type SharedCount } from './rate.ts';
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
  // Before any plugin's middleware, which may answer by itself; and absent, it costs nothing.
  const limitFirst = () => {
    if (access.policy.profiles.size === 0 || kernel.middleware.has(limit)) return;
    const chain = [limit, ...kernel.middleware];
    kernel.middleware.clear();
    for (const one of chain) kernel.middleware.add(one);
  };
  limitFirst();

  return {
    access,
    /** Follows the file and the clock, and ends what is left without rights. Returns how to stop. */
    enforce: (http: HttpServing) => {
      const unfollow = followAccess(file, kernel, (settings) => {
        access.update(settings);
        limitFirst();
        for (const mistake of access.policy.mistakes) kernel.log.error(mistake);
        http.disconnect((caller) => access.isOutdated(caller));
      });
      // A session outlives its first token, and a running call its last; a stream does not.
      const timer = setInterval(() => access.on && http.endStreams(hasExpired), 1000).unref();
      return () => {
        unfollow();
        clearInterval(timer);
      };
    },
  };
}
