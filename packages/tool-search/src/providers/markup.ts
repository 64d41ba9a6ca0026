import type { Hit } from './provider.ts';

// Only the tags that mark a match, so that `vector<int>` survives.
const HIGHLIGHT = /<\/?(?:strong|b|em|mark|span)(?: [^<>]*)?>/gi;

/** Hits whose titles and snippets came as HTML, as plain text. */
export async function withoutMarkup(hits: Hit[]): Promise<Hit[]> {
  const { decodeHTMLStrict } = await import('entities/decode');
  const plain = (html?: string | null) => html && decodeHTMLStrict(html.replace(HIGHLIGHT, ''));
  return hits.map((hit) => ({ ...hit, title: plain(hit.title), snippet: plain(hit.snippet) }));
}
