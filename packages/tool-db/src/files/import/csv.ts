import { appendFileSync, writeFileSync } from 'node:fs';
import { ToolError, messageOf } from '@plugdeck/core/worker';
import { escapeGlob, literal } from '../names.ts';
import { TOO_MANY_VALUES, gridColumns, tableInGrid } from './grid.ts';
import type { Reader } from './staged.ts';
import { textOf } from './text.ts';

// Commas come last, as they also stand inside the values of files with another separator.
const SEPARATORS = ['\t', ';', '|', ','];
const SAMPLE_CHARS = 1_000_000;
const SAMPLE_LINES = 500;
const QUOTED = /(?<=^|[\t;|,]) ?"[^"]*(?:""[^"]*)*"/gm;

/** The separator that splits the most lines alike, and the most fields that it makes of one. */
function findSeparator(text: string, stated?: string) {
  const lines = text.slice(0, SAMPLE_CHARS).replace(QUOTED, 'x').split('\n', SAMPLE_LINES);
  // One column of amounts with a decimal comma.
  const amounts = lines.slice(1).every((line) => /^-?[\d.]*(?:,\d+)?$/.test(line));
  const choices = stated ? [stated] : amounts && !lines[0]?.includes(',') ? [] : SEPARATORS;
  const scored = choices.map((separator) => {
    const widths = lines.map((line) => line.split(separator).length).filter((width) => width > 1);
    const alike = [...Map.groupBy(widths, (width) => width).values()].map(({ length }) => length);
    return { separator, width: Math.max(1, ...widths), score: Math.max(0, ...alike) };
  });
  const none = { separator: lines[0]?.includes('\t') ? '\t' : '\x1f', width: 1, score: 0 };
  return scored.reduce((best, one) => (one.score > best.score ? one : best), none);
}

/** The line of the first value that opens a quote and does not end where that closes. */
function lineOfOpenQuote(text: string, separator: string) {
  const edge = RegExp.escape(separator);
  const value = `"(?<=(?:^|${edge}) ?")[^"]*(?:""[^"]*)*("(?= *(?:${edge}|$)))?`;
  const open = text.matchAll(new RegExp(value, 'gm')).find(([, closing]) => !closing);
  return open && text.slice(0, open.index).split('\n').length;
}

/** DuckDB skips blank lines, but near the top they show where a title ends. Quotes may hold some too. */
const markBlankLines = (top: string, separator: string) =>
  top.replace(/\n(?=\n)/g, () => `\n${separator}`);

function explain(error: unknown) {
  const line = /on Line: (\d+).*Expected Number of Columns/s.exec(messageOf(error))?.[1];
  return line ? new ToolError(`line ${line} ${TOO_MANY_VALUES}`) : error;
}

/** CSV and TSV, in any encoding and with any of the usual separators. */
export const readCsv: Reader = async function* (bytes, db, temporary) {
  const { text: written, notes } = textOf(bytes);
  const decoded = written.replace(/\r\n?/g, '\n').replaceAll('\0', '');
  // oxlint-disable-next-line no-control-regex
  if (/[\x01-\x08]/.test(decoded.slice(0, 200))) {
    throw new ToolError('it is not text. Give it the extension of its real format.');
  }
  // Excel's way to name the separator.
  const [directive = '', stated] = /^"?sep=(.)"?\n/i.exec(decoded) ?? [];
  const text = decoded.slice(directive.length);
  const { separator, width } = findSeparator(text, stated);
  // In two parts, as joining them would copy the whole text.
  const [top = ''] = /^[^"]{0,5000}/u.exec(text) ?? [];
  writeFileSync(temporary, width > 1 ? markBlankLines(top, separator) : top);
  appendFileSync(temporary, text.slice(top.length));
  // DuckDB would drop every row after it. Plain TSV has no quoting, so there it is only a character.
  const openQuote = lineOfOpenQuote(text, separator);
  if (openQuote && separator !== '\t') {
    throw new ToolError(
      `line ${openQuote} has a quote that is not closed, or text after a closing quote. Write a quote inside a value twice.`,
    );
  }
  const quote = literal(openQuote ? '' : '"');
  const columns = gridColumns(width);
  // An empty value is read as '' and an absent one as NULL, so that fields can be counted.
  const load = `CREATE TABLE grid AS
    SELECT ${columns.map((column) => `nullif(${column}, '') AS ${column}`).join()},
      CASE ${columns.map((column, at) => `WHEN ${column} IS NULL THEN ${at}`).join(' ')} ELSE ${width} END AS fields,
      coalesce(${columns.toReversed().join()}) = '' AS ends_empty
    FROM (SELECT nfc_normalize(trim(COLUMNS(*))) FROM read_csv(${literal(escapeGlob(temporary))}, auto_detect = false, header = false,
      delim = ${literal(separator)}, quote = ${quote}, escape = ${quote}, new_line = '\\n', nullstr = chr(1),
      null_padding = true, parallel = false, max_line_size = 16000000, buffer_size = 32000000,
      columns = {${columns.map((column) => `${column}: 'VARCHAR'`).join()}}))`;
  await db.run(load).catch((error: unknown) => {
    throw explain(error);
  });
  const table = await tableInGrid(db, columns, {
    delimited: true,
    decimalPoint: separator === ',',
  });
  if (table) yield { ...table, notes: [...notes, ...table.notes] };
};
