/** `text` as an SQL string. */
export const literal = (text: string): string => `'${text.replaceAll("'", "''")}'`;

/** `name` as an SQL name. */
export const quoted = (name: string): string => `"${name.replaceAll('"', '""')}"`;

/** A path as DuckDB's readers need it: they take `*`, `?` and `[` for a pattern. */
export const escapeGlob = (path: string): string => path.replace(/[*?[]/g, '[$&]');

/** The same names, with `_2`, `_3` and so on after those that repeat in any letter case. */
export function uniqueNames(names: readonly string[]): string[] {
  const written = new Set(names.map((name) => name.toLowerCase()));
  const lastSuffix = new Map<string, number>();
  return names.map((name) => {
    const key = name.toLowerCase();
    let suffix = (lastSuffix.get(key) ?? 0) + 1;
    while (suffix > 1 && written.has(`${key}_${suffix}`)) suffix++;
    lastSuffix.set(key, suffix);
    return suffix === 1 ? name : `${name}_${suffix}`;
  });
}
