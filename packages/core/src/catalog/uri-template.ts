import { UriTemplate } from '@modelcontextprotocol/server';

// Matching a template takes more than linear time.
const LONGEST_URI = 4096;

// A closing `{?a,b}`, and any `{&c}` after it.
const QUERY = /\{\?[^{}]*\}(?:\{&[^{}]*\})*$/;

/** Text before and after the first `mark`. */
function splitAt(text: string, mark: string): [string, string] {
  const at = text.indexOf(mark);
  return at < 0 ? [text, ''] : [text.slice(0, at), text.slice(at + 1)];
}

/** `{path*}` spans any number of segments, and `{/path*}` even none. The SDK matches exactly one. */
function formsOf(template: string) {
  const spanning = template.replace(/\{(\/?)(\w+)\*\}/g, '$1{+$2}');
  return [...new Set([spanning, template.replace(/\{\/\w+\*\}/g, '')])];
}

/** A function that finds a template's variables in a URI. It throws on a broken template. */
export function matcher(uriTemplate: string): (uri: string) => Record<string, string> | undefined {
  // In RFC 6570 each variable of a query is optional. The SDK wants them all, in order.
  const inQuery = new UriTemplate(QUERY.exec(uriTemplate)?.[0] ?? '').variableNames;
  const templates = formsOf(uriTemplate.replace(QUERY, '')).map((form) => new UriTemplate(form));
  const matchOf = (path: string) => templates.map((one) => one.match(path)).find(Boolean);
  return (uri) => {
    if (uri.length > LONGEST_URI) return undefined;
    const [path, query] = inQuery.length > 0 ? splitAt(uri, '?') : [uri, ''];
    try {
      // People type commas, as in "Paris, Texas", which a plain variable would not match.
      const found = matchOf(path) ?? matchOf(path.replaceAll(',', '%2C'));
      if (!found) return undefined;
      const variables = new Map(Object.entries(found));
      for (const pair of query.split('&').filter(Boolean)) {
        const [key, value] = splitAt(pair, '=');
        if (!inQuery.includes(key)) return undefined;
        variables.set(key, [variables.get(key) ?? [], value].flat());
      }
      return Object.fromEntries(
        [...variables].map(([key, value]) => [key, decodeURIComponent(String(value))]),
      );
    } catch {
      return undefined; // Broken percent-encoding names nothing.
    }
  };
}
