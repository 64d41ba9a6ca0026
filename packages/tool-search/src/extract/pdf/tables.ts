import { markdownTable } from '@plugdeck/core';
import type { Cell, Line } from './lines.ts';

type Span = Pick<Cell, 'left' | 'right'>;

// Lines of one cell that may stand between two rows, as when its text wraps.
const MAX_SHORT_LINES = 5;
// In font sizes.
const MAX_ROW_DISTANCE = 5;
// Cells are compared in pairs. A page with more is a map or a plot.
const MAX_CELLS = 10_000;

const overlap = (a: Span, b: Span) => a.left < b.right && b.left < a.right;
const textOf = (lines: Line[]) => lines.map(({ text }) => text).join('\n');
const widthOf = (cells: Span[]) =>
  Math.max(...cells.map(({ right }) => right)) - Math.min(...cells.map(({ left }) => left));

/** The index after the last line of the table that may start at `start`. */
function endOfTable(lines: Line[], start: number) {
  const { cells: top = [] } = lines[start] ?? {};
  let [previous] = top;
  if (!previous || top.length < 2) return start + 1;
  const laterColumns = top.slice(1);
  let width = widthOf(top);
  let end = start + 1;
  for (let at = end; at <= end + MAX_SHORT_LINES; at++) {
    const { cells = [] } = lines[at] ?? {};
    const [first] = cells;
    if (!first) continue;
    const distance = Math.abs(first.baseline - previous.baseline) / first.height;
    if (distance > MAX_ROW_DISTANCE || (cells.length === 1 && widthOf(cells) > width * 0.6)) break;
    previous = first;
    width = Math.max(width, widthOf(cells));
    laterColumns.push(...cells.slice(1));
    // Close under a later column, one cell is a row even at the end. A page's number is further off.
    const isLastRow =
      at === end && distance < 2.5 && laterColumns.some((cell) => overlap(cell, first));
    if (cells.length > 1 || isLastRow) end = at + 1;
  }
  return end;
}

/** Cells by their baselines, from the top. */
function rowsOf(cells: Cell[]) {
  const rows: Cell[][] = [];
  for (const cell of cells.toSorted((a, b) => b.baseline - a.baseline)) {
    const row = rows.at(-1);
    if (row?.[0] && row[0].baseline - cell.baseline < cell.height * 0.6) row.push(cell);
    else rows.push([cell]);
  }
  return rows.map((row) => row.sort((a, b) => a.left - b.left));
}

/** The stretches that cells cover, with a gap between each two. */
function columnsOf(cells: Cell[]) {
  const columns: Span[] = [];
  for (const { left, right } of cells.toSorted((a, b) => a.left - b.left)) {
    const last = columns.at(-1);
    if (last && left < last.right) last.right = Math.max(last.right, right);
    else columns.push({ left, right });
  }
  return columns;
}

/** Joins a heading to its values where one is set to the left and the other to the right. */
function joinLoneHeadings(columns: Span[], [header = [], ...body]: Cell[][]) {
  const values = body.flat();
  const holds = (cells: Cell[], column: Span) => cells.some((cell) => overlap(cell, column));
  for (const heading of columns.filter((column) => !holds(values, column))) {
    const at = columns.indexOf(heading);
    const distance = ({ left, right }: Span) =>
      Math.max(left - heading.right, heading.left - right);
    const [nearest] = [columns[at - 1], columns[at + 1]]
      .filter((column) => column !== undefined)
      .filter((column) => !holds(header, column))
      .sort((a, b) => distance(a) - distance(b));
    if (!nearest) continue;
    nearest.left = Math.min(nearest.left, heading.left);
    nearest.right = Math.max(nearest.right, heading.right);
    columns.splice(at, 1);
  }
}

/** The lines as a Markdown table, if their cells stand in columns. */
function tableOf(lines: Line[]): string | undefined {
  const cells = lines.flatMap((line) => line.cells);
  const fullLines = lines.filter((line) => line.cells.length > 1).length;
  if (fullLines < 2 || cells.length < 5) return undefined;
  const rows = rowsOf(cells);
  const spansColumns = (cell: Cell) =>
    rows.some((row) => row.filter((other) => overlap(cell, other)).length > 1);
  const single = cells.filter((cell) => !spansColumns(cell));
  const columns = columnsOf(single);
  // The words of loosely justified text overlap those of other lines at random.
  if (columns.length < 2 || single.length < cells.length * 0.6) return undefined;
  joinLoneHeadings(columns, rows);
  const [header = [], ...body] = rows.map((row) => {
    const placed = Map.groupBy(row, ({ left }) => {
      const at = columns.findIndex(({ right }) => left < right);
      return at < 0 ? columns.length - 1 : at;
    });
    const textAt = (at: number) =>
      placed
        .get(at)
        ?.map(({ text }) => text)
        .join(' ') ?? '';
    return columns.map((_, at) => textAt(at).replaceAll('|', '\\|'));
  });
  return `\n${markdownTable(header, body)}\n`;
}

/** Whether a line of one cell lies within a table. Some are drawn long before or after their rows. */
function liesWithin({ cells }: Line, table: Cell[]) {
  const [cell] = cells;
  return (
    !!cell &&
    cells.length === 1 &&
    table.some(({ baseline }) => Math.abs(baseline - cell.baseline) < cell.height * 0.3) &&
    table.some((other) => overlap(cell, other))
  );
}

/** A page's text, with each value of a table under its own heading even if cells are blank. */
export function textOfLines(lines: Line[]): string {
  if (lines.flatMap(({ cells }) => cells).length > MAX_CELLS) return textOf(lines);
  const blocks = new Set<Line[]>();
  for (let start = 0, end = 0; start < lines.length; start = end) {
    end = endOfTable(lines, start);
    blocks.add(lines.slice(start, end));
  }
  const tables = new Map<Line[], string>();
  for (const block of blocks) {
    if (!tableOf(block)) continue;
    const cells = block.flatMap((line) => line.cells);
    const strays = [...blocks].filter(([line, more]) => line && !more && liesWithin(line, cells));
    const table = tableOf([...block, ...strays.flat()]);
    if (!table) continue;
    tables.set(block, table);
    for (const stray of strays) blocks.delete(stray);
  }
  return Array.from(blocks, (block) => tables.get(block) ?? textOf(block)).join('\n');
}
