// The SDK's `UriTemplate.match` builds a regular expression that backtracks: a few variables in one
// segment take seconds. This matches the same URIs in time that grows with their length.
import { UriTemplate } from '@modelcontextprotocol/server';

const LONGEST_URI = 4096;

// A closing `{?a,b}`, and any `{&c}` after it.
const QUERY = /\{\?[^{}]*\}(?:\{&[^{}]*\})*$/;

/** Fixed text in each of its spellings, or a variable: one or more characters outside `stops`. */
type Step = { spellings: string[] } | { name: string; stops: string };

/** Text before and after the first `mark`. */
function splitAt(text: string, mark: string): [string, string] {
  const at = text.indexOf(mark);
  return at < 0 ? [text, ''] : [text.slice(0, at), text.slice(at + 1)];
}

/** A space or a letter outside ASCII may come percent-encoded. */
const literal = (text: string): Step[] =>
  (text.match(/[!-~]+|[^!-~]/gu) ?? []).map((piece) => ({
    spellings: /[!-~]/.test(piece) ? [piece] : [piece, encodeURIComponent(piece.toWellFormed())],
  }));

function expression(text: string): Step[] {
  const operator = /^\{([+#./?&]?)/.exec(text)?.[1] ?? '';
  const names = new UriTemplate(text).variableNames;
  if (operator === '?' || operator === '&') {
    return names.flatMap((name, at) => [
      ...literal(`${at === 0 ? operator : '&'}${name}=`),
      { name, stops: '&' },
    ]);
  }
  const reserved = operator === '+' || operator === '#';
  const spansSegments = reserved || (operator !== '.' && text.endsWith('*}'));
  const variable = { name: names[0] ?? '', stops: spansSegments ? '\r\n' : '/' };
  return reserved ? [variable] : [...literal(operator), variable];
}

const stepsOf = (template: string) =>
  template.split(/(\{[^{}]*\})/).flatMap((text, at) => (at % 2 ? expression(text) : literal(text)));

/** For each step, the positions in `uri` from which it and all later steps match to the end. */
function startsOf(steps: Step[], uri: string): Uint8Array[] | undefined {
  let later = new Uint8Array(uri.length + 1).fill(1, uri.length);
  const rows = [later];
  for (const step of steps.toReversed()) {
    const row = new Uint8Array(uri.length + 1);
    for (let at = uri.length - 1; at >= 0; at--) {
      const fits =
        'name' in step
          ? (later[at + 1] || row[at + 1]) && !step.stops.includes(uri.charAt(at))
          : spellingAt(step.spellings, uri, at, later);
      if (fits) row[at] = 1;
    }
    if (!row.includes(1)) return undefined;
    rows.push((later = row));
  }
  return later[0] ? rows.toReversed() : undefined;
}

const spellingAt = (spellings: string[], uri: string, at: number, later?: Uint8Array) =>
  spellings.find((text) => later?.[at + text.length] && uri.startsWith(text, at));

/** The variables, each as long as it can be, from the left. */
function match(steps: Step[], uri: string): Map<string, string> | undefined {
  const starts = startsOf(steps, uri);
  if (!starts) return undefined;
  const variables = new Map<string, string>();
  let at = 0;
  for (const [index, step] of steps.entries()) {
    if ('name' in step) {
      const from = at++;
      while (starts[index]?.[at]) at++;
      variables.set(step.name, uri.slice(from, at));
    } else {
      at += spellingAt(step.spellings, uri, at, starts[index + 1])?.length ?? 0;
    }
  }
  return variables;
}

/** A function that finds a template's variables in a URI. It throws on a broken template. */
export function matcher(uriTemplate: string): (uri: string) => Record<string, string> | undefined {
  const template = new UriTemplate(uriTemplate).toString();
  // In RFC 6570 each variable of a query is optional, and `{/path*}` may have no segment.
  const inQuery = new UriTemplate(QUERY.exec(template)?.[0] ?? '').variableNames;
  const base = template.replace(QUERY, '');
  const forms = [...new Set([base, base.replace(/\{\/\w+\*\}/g, '')])].map(stepsOf);
  const prefix = /^[!-z]*/.exec(base)?.[0] ?? '';

  return (uri) => {
    if (uri.length > LONGEST_URI || !uri.startsWith(prefix)) return undefined;
    const [path, query] = inQuery.length > 0 ? splitAt(uri, '?') : [uri, ''];
    const variables = forms.map((steps) => match(steps, path)).find(Boolean);
    if (!variables) return undefined;
    for (const pair of query.split('&').filter(Boolean)) {
      const [key, value] = splitAt(pair, '=');
      if (!inQuery.includes(key)) return undefined;
      variables.set(key, variables.has(key) ? `${variables.get(key)},${value}` : value);
    }
    try {
      return Object.fromEntries([...variables].map(([key, one]) => [key, decodeURIComponent(one)]));
    } catch {
      return undefined; // Broken percent-encoding names nothing.
    }
  };
}
