import { type Deck, ToolError, isToolError } from '@plugdeck/core';
import { HttpClient } from '@plugdeck/core/outbound';
import type { Extractor } from '../extract/extractor.ts';
import type { Extracted } from '../extract/jobs.ts';
import type { Owner } from '../owner.ts';
import { Robots } from './robots.ts';

const ACCEPT = 'text/markdown, text/html;q=0.9, application/xhtml+xml;q=0.9, */*;q=0.8';
const MAX_AT_ONCE = 16;

/** A page as Markdown, and the address that it finally came from. */
export type Page = Extracted & { url: string };

/** The URL that a model means, without the fragment. `example.com/a` is taken as HTTPS. */
export function pageUrl(typed: string): URL {
  const hasScheme = /^[a-z][a-z\d+.-]*:(?!\d+(?:\/|$))|^[/\\.]/i.test(typed);
  const url = URL.parse(hasScheme ? typed : `https://${typed}`);
  if (!url || !/^https?:$/.test(url.protocol)) {
    throw new ToolError('url must be a web address like https://example.com/page.');
  }
  url.hash = '';
  return url;
}

/** Downloads public pages that their sites allow, and turns them into Markdown. */
export class PageReader {
  readonly #http: HttpClient;
  readonly #robots: Robots;
  #running = 0;
  private readonly extractor: Extractor;

  constructor(deck: Deck, allowHosts: string[], extractor: Extractor) {
    this.extractor = extractor;
    const bounds = { timeoutMs: 20_000, maxBytes: 20_000_000, retries: 1 };
    this.#http = new HttpClient({ ...bounds, env: deck.env, publicOnly: true, allowHosts });
    this.#robots = new Robots(this.#http, extractor);
    deck.onClose(() => this.#http.close());
  }

  async read(url: URL, { signal, caller }: Owner): Promise<Page> {
    // Each download is held in memory until it has been parsed.
    if (this.#running >= MAX_AT_ONCE) {
      throw new ToolError(`${MAX_AT_ONCE} pages are being read already. Try again shortly.`);
    }
    this.#running++;
    try {
      return await this.#read(url, { signal, caller });
    } finally {
      this.#running--;
    }
  }

  async #read(url: URL, owner: Owner) {
    await this.#robots.check(url, owner);
    const reply = await this.#http.request(url, {
      ...owner,
      headers: { accept: ACCEPT },
      redirect: (to, signal) => this.#robots.check(to, { ...owner, signal }),
    });
    const { href, host } = reply.url;
    const contentType = reply.headers.get('content-type') ?? '';
    const page = await this.extractor
      .extract({ kind: 'page', bytes: reply.bytes, contentType, url: href }, owner)
      .catch((error: unknown) => {
        if (!isToolError(error)) throw error;
        throw new ToolError(`The page from ${host} could not be read. ${error.message}`);
      });
    if (page.text.trim() === '') {
      throw new ToolError([`The page from ${host} has no text.`, ...page.notes].join(' '));
    }
    return { ...page, url: href };
  }
}
