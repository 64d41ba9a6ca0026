import type { CookieJar } from 'tough-cookie';

const MAX_COOKIES = 50;
const MAX_COOKIE_LENGTH = 4096;

/** The cookies of one request's redirects, or of one session. The library loads with the first. */
export class Cookies {
  #jar?: CookieJar;

  /** Keeps what a response from `url` sets. Past the limit, the least recently used cookies go. */
  async store(url: URL, setCookie: string[]): Promise<void> {
    if (setCookie.length === 0) return;
    const { CookieJar } = await import('tough-cookie');
    const jar = (this.#jar ??= new CookieJar(undefined, { looseMode: true }));
    for (const cookie of setCookie.slice(0, MAX_COOKIES)) {
      if (cookie.length <= MAX_COOKIE_LENGTH) jar.setCookieSync(cookie, url, { ignoreError: true });
    }
    const all = await jar.store.getAllCookies();
    all.sort((a, b) => Number(b.lastAccessed) - Number(a.lastAccessed));
    for (const { domain, path, key } of all.slice(MAX_COOKIES)) {
      await jar.store.removeCookie(domain, path, key);
    }
  }

  /** The headers of a request to `url`, with its cookies after any that they hold. */
  addTo<Headers extends Record<string, string | undefined>>(headers: Headers, url: URL): Headers {
    const kept = this.#jar?.getCookieStringSync(url.href);
    if (!kept) return headers;
    return { ...headers, cookie: headers.cookie ? `${headers.cookie}; ${kept}` : kept };
  }
}
