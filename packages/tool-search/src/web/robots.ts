import { ToolError } from '@plugdeck/core';
import { type HttpClient, LoadingCache, OutboundError } from '@plugdeck/core/outbound';
import type { Extractor } from '../extract/extractor.ts';
import type { Owner } from '../owner.ts';

// RFC 9309 asks for at least 500 KiB to be read.
const MAX_BYTES = 512_000;

/** Each site's robots.txt, read as RFC 9309 says. */
export class Robots {
  readonly #rules = new LoadingCache<string>({ max: 64, ttlMs: 3_600_000 });
  private readonly http: HttpClient;
  private readonly extractor: Extractor;

  constructor(http: HttpClient, extractor: Extractor) {
    this.http = http;
    this.extractor = extractor;
  }

  /** Throws unless the site lets the agent `Plugdeck` read this URL. */
  async check(url: URL, owner: Owner) {
    const rules = await this.#rules.get(
      url.origin,
      (shared) => this.#load(url, shared),
      owner.signal,
    );
    if (!/disallow/i.test(rules)) return;
    if (await this.extractor.robotsAllow(rules, url.href, owner)) return;
    throw new ToolError(
      `The robots.txt of ${url.host} forbids automated reading of this page. The user can open it in a browser.`,
    );
  }

  async #load({ origin, host }: URL, signal: AbortSignal) {
    const reply = await this.http
      .request(`${origin}/robots.txt`, { signal, accept: () => true })
      .catch((error: unknown) => {
        if (!(error instanceof OutboundError && error.reason === 'redirect')) throw error;
      });
    // Redirects that lead nowhere count as a missing file.
    if (!reply) return '';
    if (reply.status >= 500 || reply.status === 429) {
      throw new ToolError(
        `${host} answered HTTP ${reply.status} for its robots.txt, so it is not known what may be read. Try again later.`,
      );
    }
    if (reply.status >= 300) return '';
    const { bytes } = reply;
    // Half a rule would be another rule, so the cut is at the end of a line.
    const end = bytes.length > MAX_BYTES ? bytes.lastIndexOf(10, MAX_BYTES) + 1 : MAX_BYTES;
    return new TextDecoder().decode(bytes.subarray(0, end));
  }
}
