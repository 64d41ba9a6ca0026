/** A fenced code block that `code` cannot close, whatever it contains. */
export function fenced(code: string, language = ''): string {
  let longest = 2;
  for (const [run] of code.matchAll(/`{3,}/g)) longest = Math.max(longest, run.length);
  const fence = '`'.repeat(longest + 1);
  return `${fence}${language.replace(/[`\s]+/g, '-')}\n${code}\n${fence}`;
}

/** Text on one line that Markdown shows as it is. */
export function escapeMarkdown(value: string): string {
  // An underscore inside a word and a bare ampersand mean nothing, and they are common in data.
  return value
    .replace(/[\\`*[\]|<~]|&(?=#?\w{1,32};)|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])/gu, '\\$&')
    .replace(/\r\n|[\r\n]/g, '<br>');
}

/** A Markdown table. Cells are Markdown: pass outside text through `escapeMarkdown`. */
export function markdownTable(
  header: readonly string[],
  rows: readonly (readonly string[])[],
): string {
  return [header, header.map(() => '-'), ...rows].map((row) => `|${row.join('|')}|`).join('\n');
}
