import { SECRET_NAME, type Secrets } from '../kernel/secrets.ts';
import { StartupError } from '../kernel/startup-error.ts';
import { isRecord } from '../validation/json-schema.ts';

// `${env:NAME}` is how Cursor and VS Code write it, and people paste their blocks.
const VARIABLE = /\$(\$?)\{(?:env:)?([A-Za-z_]\w*)(?::-((?:\$\{[^{}]*\}|[^{}])*))?\}/g;

/** Text that `expandVariables` turns back into `text`. */
export const escapeVariables = (text: string): string => text.replace(VARIABLE, '$$$&');

/**
 * Replaces `${NAME}` and `${NAME:-default}` in every string, once; `$${NAME}` stays `${NAME}`.
 * A default may hold variables, one level deep. Whatever stands under a secret-sounding key or
 * variable is noted in `secrets`.
 */
export function expandVariables(
  value: unknown,
  env: Record<string, string | undefined>,
  secrets: Secrets,
  path: readonly string[] = [],
): unknown {
  const expand = (child: unknown, key: string | number) =>
    expandVariables(child, env, secrets, [...path, String(key)]);
  if (Array.isArray(value)) return value.map(expand);
  if (isRecord(value)) {
    return Object.fromEntries(
      Object.entries(value).map(([key, child]) => [key, expand(child, key)]),
    );
  }
  if (typeof value !== 'string') return value;

  const expandText = (text: string): string =>
    text.replace(VARIABLE, (whole, escaped: string, name: string, fallback?: string) => {
      if (escaped) return whole.slice(1);
      const set = Object.hasOwn(env, name) ? env[name] : undefined;
      const found = set || (fallback === undefined ? set : expandText(fallback));
      if (found === undefined) {
        throw new StartupError(
          `"${path.join('.')}" needs the variable ${name}, which is not set. Set it, or write \${${name}:-default}.`,
        );
      }
      if (SECRET_NAME.test(name)) secrets.add(found);
      return found;
    });
  const expanded = expandText(value);
  if (SECRET_NAME.test(path.at(-1) ?? '')) secrets.add(expanded);
  return expanded;
}
