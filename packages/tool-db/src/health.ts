import { type Finding, messageOf } from '@plugdeck/core';
import type { Source } from './source.ts';

/** Whether the source answers, and whether its login can do more than it needs to. */
export async function checkSource(source: Source, signal: AbortSignal): Promise<Finding> {
  const { name, settings, warning } = source;
  try {
    const login = await (await source.schema({ caller: { id: 'health check' }, signal })).login();
    const access = settings.write ? 'writable' : 'read-only';
    const facts = [login.version, access, login.protection].filter(Boolean);
    const message = `Source "${name}": ${facts.join(', ')}.`;
    if (warning) {
      const fix = 'To serve your own, add plugins.db.sources to the config.';
      return { ok: true, message: `${message} ${warning}`, fix };
    }
    if (!login.privileged) return { ok: true, message };
    const fix = 'Use a login that can only read what the model should see: see docs/database.md.';
    return { ok: true, message: `${message} The login is an administrator's.`, fix };
  } catch (error) {
    const fix = "Check the source's url, and that the database is up.";
    return { ok: false, message: `Source "${name}": ${messageOf(error)}`, fix };
  }
}
