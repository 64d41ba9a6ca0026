import { textPage } from '@plugdeck/core';

/** `text` on one line without control characters, shortened to about `length`. */
export function oneLine(text: string, length: number): string {
  const { content, next } = textPage(text.replace(/[\s\p{Cc}]+/gu, ' ').trim(), 0, length);
  return next === undefined ? content : `${content.trimEnd()}…`;
}
