import { type Content, audio, image, parseExactJson, resource } from '@plugdeck/core';
import type { Reply } from '@plugdeck/core/outbound';
import { decode, isPlainUtf8 } from './decode.ts';
import { type Operation, isText } from './operation.ts';
import { isCompound, plain } from './request/styles.ts';

// The formats that models can look at.
const IMAGE = /^image\/(?:png|jpeg|gif|webp)$/;
const PAGING_HEADERS = ['x-next-page', 'x-next-cursor', 'x-total-count', 'content-range'];
const HEAD_HEADERS = ['content-type', 'content-length', 'last-modified', 'etag', 'allow'];
const NEXT_KEY = /^(?:@odata\.)?next(?:_?(?:page|link|cursor|token|marker|offset|url|uri))*$/i;
const MAX_PARSED = 2_000_000;

/** An answer's body: text, or else an image, a sound or a file. */
export async function bodyOf({ bytes, headers, url }: Reply): Promise<string | Content> {
  const declared = headers.get('content-type') ?? '';
  const type = declared.replace(/;.*/s, '').trim().toLowerCase();
  if (bytes.length === 0) return '';
  if (isText(type) || (!type && isPlainUtf8(bytes))) return decode(bytes, declared);
  if (IMAGE.test(type)) return image(bytes, type);
  if (type.startsWith('audio/')) return audio(bytes, type);
  return resource(url.origin + url.pathname, bytes, type || 'application/octet-stream');
}

/** The target of `rel="next"` in a `Link` header. */
function nextLink({ headers, url }: Reply): URL | null {
  for (const [, target = '', rest = ''] of headers.get('link')?.matchAll(/<([^<>]*)>([^<]*)/g) ??
    []) {
    const [, quoted, bare] = /;\s*rel\s*=\s*(?:"([^"]*)"|([^\s;,]+))/i.exec(rest) ?? [];
    if (/(?:^|\s)next(?:\s|$)/i.test(quoted ?? bare ?? '')) return URL.parse(target, url.href);
  }
  return null;
}

/** The link to the next page and, where this tool can ask for that page, how. */
function nextPage(reply: Reply, { parameters }: Operation): string[] {
  const next = nextLink(reply);
  if (!next) return [];
  const changed = [...next.searchParams]
    .filter(([name, value]) => !reply.url.searchParams.has(name, value))
    .map(([name, value]) => [
      parameters.find((one) => one.in === 'query' && one.name === name)?.argument,
      value,
    ]);
  const canAsk = changed.length > 0 && changed.every(([argument]) => argument);
  const how = `Call this tool again, with ${JSON.stringify(Object.fromEntries(changed))} added to the same arguments.`;
  return canAsk ? [`Next page: ${next.href}`, how] : [`Next page: ${next.href}`];
}

/** What the status and the headers add to the body, a line each. */
export function notesOn(reply: Reply, operation: Operation): string[] {
  const { status, headers, bytes } = reply;
  const isHead = operation.method === 'HEAD' || operation.method === 'OPTIONS';
  const names = ['location', ...PAGING_HEADERS, ...(isHead ? HEAD_HEADERS : [])];
  const declared = operation.answerHeaders.filter((name) =>
    /^(?!set-cookie|link$|access-control|content-|x-ratelimit)[\w-]+$/.test(name),
  );
  const shown = [...new Set([...names, ...declared])].flatMap((name) => {
    const value = headers.get(name);
    return value ? `${name}: ${value}` : [];
  });
  const lead = bytes.length === 0 ? `HTTP ${status}, with no content.` : `HTTP ${status}.`;
  return [
    ...(status === 200 && bytes.length > 0 ? [] : [lead]),
    ...shown,
    ...nextPage(reply, operation),
  ];
}

/** The fields of a long JSON answer that lead to its next page. They tend to come last. */
export function nextFields(text: string): string[] {
  const within = (value: unknown, path: string[]): string[] => {
    if (!isCompound(value) || Array.isArray(value) || path.length > 1) return [];
    return Object.entries(value).flatMap(([key, one]) =>
      NEXT_KEY.test(key) && one
        ? `${[...path, key].join('.')}: ${plain(one).slice(0, 2000)}`
        : within(one, [...path, key]),
    );
  };
  try {
    return text.length > MAX_PARSED ? [] : within(parseExactJson(text), []).slice(0, 3);
  } catch {
    return [];
  }
}
