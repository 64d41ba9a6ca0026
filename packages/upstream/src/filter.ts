import { decodings, glob, readings } from '@plugdeck/core/host';
import { namesFor } from './names.ts';
import type { ServerSettings } from './settings.ts';

const anyCase = (pattern: string) => (text: string) =>
  glob(pattern.toLowerCase())(text.toLowerCase());

/** A server's `include` and `exclude`. A pattern may name an entry with its prefix or without. */
export function filterOf(server: string, settings: ServerSettings) {
  const { include = settings.includeTools ?? settings.tools, prefix } = settings;
  const exclude = [settings.exclude, settings.excludeTools, settings.disabledTools].flatMap(
    (list) => list ?? [],
  );
  const matches = (pattern: string, name: string) =>
    [name, ...namesFor(server, prefix, name).slice(0, 2)].some(anyCase(pattern));
  const hasPrompt = (name: string) => !exclude.some((pattern) => matches(pattern, name));
  return {
    hasPrompt,
    hasTool: (name: string) =>
      hasPrompt(name) && (include?.some((one) => matches(one, name)) ?? true),
    /** However a URI is escaped or dotted, it must not lead to what is excluded. */
    hasUri(uri: string) {
      if (exclude.length === 0) return true;
      const forms = decodings(uri);
      return (
        forms !== undefined && !exclude.some((pattern) => readings(forms).some(anyCase(pattern)))
      );
    },
    /** The plain names that match none of `names`. A misspelt one hides nothing, or the wrong thing. */
    unmatched: (names: string[]) =>
      [...(include ?? []), ...exclude].filter(
        (pattern) => !/[*:]/.test(pattern) && !names.some((name) => matches(pattern, name)),
      ),
  };
}
