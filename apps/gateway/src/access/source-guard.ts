import { type Middleware, ToolError } from '@plugdeck/core';
import { profileOf } from './callers.ts';
import { openEndedDenials } from './rules.ts';

/**
 * Refuses a tool on a source of which a pattern such as `*salaries*` denies a part. Only the source's
 * own list of parts can tell that from `*_delete`, which is meant for tools.
 */
export const guardSources: Middleware = async ({ entry, args, call }, next) => {
  const profile = entry.kind === 'tool' && entry.sources && profileOf(call.caller);
  const denies = profile && openEndedDenials(profile.settings.deny);
  if (!denies) return next();
  const usable = entry.sources.filter((source) => profile.sees({ ...entry, source }));
  const named = usable.filter(({ name }) => name === args.source);
  for (const source of named.length > 0 ? named : usable) {
    if (!(await source.parts?.(call.signal))?.some(denies)) continue;
    const others = usable.length > 1 ? ' Pass another one as source.' : '';
    throw new ToolError(
      `Your profile denies part of the source "${source.name}", so ${entry.name} cannot use it.${others}`,
    );
  }
  return next();
};
