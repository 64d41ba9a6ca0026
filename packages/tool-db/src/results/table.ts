import { escapeMarkdown, markdownTable } from '@plugdeck/core';
import type { Column, Rows } from '../engine.ts';
import { type Cell, cutCell, isCut } from './cells.ts';
import { MAX_COLUMNS } from './collector.ts';

// These count the Markdown and the JSON together, as one answer carries both.
const ANSWER_CHARS = 38_000;
const HEADER_CHARS = 18_000;
const NAME_CHARS = 256;

// Text that would read as something else in a table, or lose characters there.
const AMBIGUOUS = /^$|^NULL$|^["\s]|\s$|[^\P{Cc}\n]|…\(cut, \d+ bytes in all\)$/u;
const PLAIN = /^[a-z\d](?:[a-z\d .:@,/+-]*[a-z\d.])?$/i;
const JSON_ESCAPES = /["\uD800-\uDFFF]/;

function textMarkdown(text: string) {
  if (PLAIN.test(text) && text !== 'NULL') return text;
  return escapeMarkdown(AMBIGUOUS.test(text) ? JSON.stringify(text) : text);
}

/** A value as one table cell. No two values of a column look alike. */
export function cellMarkdown(cell: Cell): string {
  if (typeof cell === 'string') return textMarkdown(cell);
  if (isCut(cell)) return `${textMarkdown(cell.cut)}…(cut, ${cell.bytes} bytes in all)`;
  return cell === null ? 'NULL' : String(cell);
}

const heading = ({ name, type }: Column) => escapeMarkdown(`${name} (${type})`);

/** What a value takes in the table and in the JSON, with a separator in each. */
function cellChars(cell: Cell, markdown = cellMarkdown(cell)) {
  if (typeof cell !== 'string' && !isCut(cell)) return markdown.length * 2 + 2;
  // Text that Markdown leaves alone holds nothing that JSON escapes, but for these.
  const plain = markdown === cell && !JSON_ESCAPES.test(cell);
  return markdown.length + (plain ? cell.length + 2 : JSON.stringify(cell).length) + 2;
}

function shorten(cell: Cell, chars: number): Cell {
  let short = cell;
  if (typeof cell === 'string') short = cutCell(cell, chars);
  else if (isCut(cell)) short = cutCell(cell.cut, chars, cell.bytes);
  return cellChars(short) < cellChars(cell) ? short : cell;
}

/** Cuts the longest values of a row that would not fit even alone. */
function squeeze(row: Cell[], room: number) {
  let cells = row;
  for (let chars = room; chars > 0 && cells.reduce<number>(addChars, 0) > room;) {
    chars = Math.floor(chars * 0.7);
    cells = cells.map((cell) => shorten(cell, chars));
  }
  return cells;
}

const addChars = (sum: number, cell: Cell) => sum + cellChars(cell);

/** As many columns, and rows from `offset`, as fit one answer, and always one row. */
export function fitTable(
  allColumns: readonly Column[],
  allRows: Rows,
  offset: number,
  limit: number,
) {
  let room = ANSWER_CHARS;
  const columns: Column[] = [];
  for (const { name, type } of allColumns.slice(0, MAX_COLUMNS)) {
    // SQLite names a column after its whole expression.
    const column = {
      name: name.length > NAME_CHARS ? `${cutCell(name, NAME_CHARS).cut}…` : name,
      type,
    };
    const chars = heading(column).length + JSON.stringify(column).length + 4;
    if (ANSWER_CHARS - room + chars > HEADER_CHARS) break;
    columns.push(column);
    room -= chars;
  }

  const rows: Cell[][] = [];
  const lines: string[][] = [];
  while (rows.length < limit) {
    const whole = allRows.at(offset + rows.length);
    if (!whole) break;
    let row = whole.length > columns.length ? whole.slice(0, columns.length) : whole;
    if (rows.length === 0) row = squeeze(row, room - 4);
    const line = row.map((cell) => {
      const markdown = cellMarkdown(cell);
      room -= cellChars(cell, markdown);
      return markdown;
    });
    room -= 4;
    if (room < 0 && rows.length > 0) break;
    rows.push(row);
    lines.push(line);
  }
  return { columns, rows, markdown: markdownTable(columns.map(heading), lines) };
}
