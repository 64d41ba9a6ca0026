import { ToolError } from '@plugdeck/core';

/** The host name in `example.com`, `*.example.com` or `https://www.example.com/`. */
export function domainOf(typed: string): string {
  const bare = typed.trim().replace(/^(?:site:)?(?:https?:\/\/)?(?:\*?\.|www\.)?/i, '');
  const url = URL.parse(`https://${bare}`);
  if (url?.pathname !== '/' || !/^[\w.-]+$/.test(url.hostname)) {
    throw new ToolError(`"${typed}" is not a domain. Write it like example.com, with no path.`);
  }
  return url.hostname;
}

/** A canonical language tag. */
export function languageOf(typed: string): string {
  if (!/^[a-z]{2,3}(?:[-_][a-z]{4})?(?:[-_](?:[a-z]{2}|\d{3}))?$/i.test(typed)) {
    throw new ToolError(`language "${typed}" is not a code like en, de or zh-TW.`);
  }
  return new Intl.Locale(typed.replaceAll('_', '-')).baseName;
}

/** A canonical country code: `GB` for `uk`. */
export function countryOf(typed: string): string {
  const region = /^[a-z]{2}$/i.test(typed) && new Intl.Locale(`und-${typed}`).region;
  if (!region) throw new ToolError(`country "${typed}" is not a two-letter code like US or DE.`);
  return region;
}
