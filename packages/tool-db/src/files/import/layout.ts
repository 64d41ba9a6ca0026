import { excerpt } from './columns.ts';
import { DATES, MISSING, matching } from './readings.ts';

/** A row that is not empty. */
export interface GridRow {
  /** Its place in the sheet, from 0. */
  at: number;
  cells: (string | null)[];
}

/** Where the table is among a sheet's rows. */
export interface Layout {
  header?: GridRow;
  /** By column; `null` where the header is empty. */
  names: (string | null)[];
  /** The first and last row of data. */
  from: number;
  to: number;
  notes: string[];
}

type Kind = 'year' | 'number' | 'date' | 'text';

/** The label of a row that adds up others. */
export const TOTAL =
  '(?:(?:grand |sub-? ?)?totals?|sum|summe|gesamt|insgesamt|totale|totaal|итого|合计|总计|小计|合計|합계) ?:?';
const TOTAL_LABEL = new RegExp(`^${TOTAL}$`, 'i');
const FOOTNOTE = /^(?:(?:sources?|notes?)\s?:|[*#©]|```|\(\d+ rows?)/i;
const REMARK = /^# |:$/;

function kindOf(cell: string | null | undefined): Kind | undefined {
  if (!cell || MISSING.includes(cell)) return undefined;
  if (/^(?:19|20)\d\d$/.test(cell)) return 'year';
  if (/\d/.test(cell) && !/\p{L}/u.test(cell.replace(/\de[-+]?\d/i, ''))) {
    return /^\d+[-/]\d|^\d+\.\d+\.\d{4}/.test(cell) ? 'date' : 'number';
  }
  return DATES.some((reading) => matching(reading, [cell]).length > 0) ? 'date' : 'text';
}

const filled = ({ cells }: GridRow) => cells.filter((cell) => cell !== null);
const labelOf = (row: GridRow) => filled(row)[0] ?? '';
const quote = (row: GridRow) => excerpt(filled(row).join(', '));

/** The columns that mostly hold something other than text, with what that is. */
function typedColumns(rows: readonly GridRow[]) {
  const kinds = new Map<number, Kind>();
  for (const column of rows[0]?.cells.keys() ?? []) {
    const seen = rows.flatMap(({ cells }) => kindOf(cells[column]) ?? []);
    const kind = seen.findLast(
      (one) => seen.filter((other) => other === one).length * 2 >= seen.length,
    );
    if (kind && kind !== 'text') kinds.set(column, kind);
  }
  return kinds;
}

/** Whether a row has labels where others have values. A year can label a column of amounts. */
function isLabels({ cells }: GridRow, kinds: Map<number, Kind>) {
  const verdicts = [...kinds].flatMap(([column, kind]) => {
    const own = kindOf(cells[column]);
    return own ? [own !== kind && own !== 'number'] : [];
  });
  return verdicts.length > 0 && verdicts.filter(Boolean).length * 2 >= verdicts.length;
}

/**
 * Whether a row names its columns with numbers, as in `month,1,2,3`, `region,2025,2026` or
 * `size,10,25,50` over prices: after its labels come whole numbers that count, or that are unlike
 * what stands below them.
 */
function isNumberedHeader(row: GridRow, below: readonly GridRow[], kinds: Map<number, Kind>) {
  const whole = row.cells.flatMap((cell, at) => (/^\d{1,4}$/.test(cell ?? '') ? at : []));
  const others = [...kinds.keys()].filter((at) => !whole.includes(at) && kindOf(row.cells[at]));
  if (others.some((at) => kindOf(row.cells[at]) !== 'text')) return false;
  const numbers = whole.map((at) => Number(row.cells[at]));
  const steps = numbers.slice(1).map((number, at) => number - (numbers[at] ?? 0));
  const [step = 0] = steps;
  if (step === 0 || steps.some((one) => one * step <= 0)) return false;

  const even = steps.every((one) => one === step);
  const years = whole.every((at) => kindOf(row.cells[at]) === 'year');
  if (years && even && (Math.abs(step) === 1 || steps.length > 1)) return true;
  if (whole[0] === 0) return false;
  const counts = even && step > 0 && (steps.length > 1 || (step === 1 && (numbers[0] ?? 0) <= 1));
  const overFractions = whole.every((at) =>
    below.every(({ cells }) => !kindOf(cells[at]) || /[.,]\d/.test(cells[at] ?? '')),
  );
  return counts || others.length > 0 || (step > 0 && overFractions);
}

/** How many cells a full row has. Stray rows with more do not count against a first row that is usual. */
function widthOf(rows: readonly GridRow[]) {
  const widths = rows.map((row) => filled(row).length);
  const later = widths.slice(widths.length / 2).sort((a, b) => a - b);
  const usual = later[Math.floor((later.length - 1) / 2)] ?? 0;
  return usual > 1 && widths[0] === usual ? usual : Math.max(...widths);
}

/** Titles and details of an export fill fewer cells than the header, or stand apart from it. */
function findHeader(rows: readonly GridRow[], kinds: Map<number, Kind>) {
  const width = widthOf(rows);
  const isFull = (row: GridRow) => filled(row).length >= width * 0.8 && !REMARK.test(labelOf(row));
  const first = Math.max(rows.findIndex(isFull), 0);
  const isHeader = (row: GridRow) =>
    filled(row).length * 2 > width && (kinds.size === 0 || isLabels(row, kinds));
  const firstRow = rows[first];
  if (firstRow && !isHeader(firstRow)) {
    // If the first full row is data already, the header leaves some columns unnamed.
    const labels = rows.slice(0, first).filter((row) => isLabels(row, kinds));
    const numbered = rows
      .slice(0, first + 1)
      .find(
        (row, at) =>
          filled(row).length * 2 > width && isNumberedHeader(row, rows.slice(at + 1), kinds),
      );
    return labels.findLast(isHeader) ?? numbered ?? labels.at(-1);
  }
  // Of several rows of labels, the fullest of those that no empty row parts from the data.
  const hasValues = (row: GridRow) =>
    !isLabels(row, kinds) && kinds.keys().some((at) => kindOf(row.cells[at]));
  const data = rows.findIndex((row, at) => at > first && hasValues(row));
  const labels = rows.slice(first, Math.max(data, first + 1));
  const block = labels.findLastIndex(
    (row, at) => isFull(row) && isHeader(row) && row.at - 1 !== labels[at - 1]?.at,
  );
  return labels
    .slice(Math.max(block, 0))
    .filter(isHeader)
    .toSorted((a, b) => filled(b).length - filled(a).length)[0];
}

/** Units, or the header's further lines: text over the columns of values, and no label of their own. */
function subheaders(rows: readonly GridRow[], kinds: Map<number, Kind>) {
  const end = rows.findIndex(({ cells }) => {
    const over = [...kinds.keys()].flatMap((column) => kindOf(cells[column]) ?? []);
    const unlabelled = cells.every((cell, column) => kinds.has(column) || !kindOf(cell));
    return (
      over.length < (unlabelled ? (cells[0] === null ? 1 : 2) : 3) ||
      over.some((kind) => kind !== 'text')
    );
  });
  return rows.slice(0, Math.max(end, 0));
}

/** Names from the header. Where one is empty or repeats, the rows around it say more. */
function namesOf(header: GridRow, above: GridRow | undefined, below: readonly GridRow[]) {
  const groups = above && above.at + 1 === header.at && filled(above).length > 1 ? above.cells : [];
  const counts = Map.groupBy(header.cells, (name) => name);
  return header.cells.map((name, column) => {
    const group = groups.slice(0, column + 1).findLast(Boolean);
    const lower = below.map(({ cells }) => cells[column]);
    const repeats = counts.get(name)?.length !== 1;
    const parts = name ? (repeats ? [group, name, ...lower] : [name]) : [groups[column], ...lower];
    return parts.filter(Boolean).join(' ').replace(/\s+/g, ' ') || null;
  });
}

/** The rows at the end that are no data: footnotes, and totals above those. */
function footerOf(tail: readonly GridRow[], width: number, kinds: Map<number, Kind>) {
  if (width < 2) return [];
  const lone = tail.findLastIndex((row) => filled(row).length > 1) + 1;
  const footnote = tail.findIndex((row, at) => {
    const label = labelOf(row);
    const misplaced = kinds.has(row.cells.indexOf(label)) && kindOf(label) === 'text';
    const apart = at > 0 && row.at - 1 !== tail[at - 1]?.at && kindOf(label) === 'text';
    return at >= lone && (misplaced || apart || FOOTNOTE.test(label));
  });
  const end = footnote < 0 ? tail.length : footnote;
  const last = tail[end - 1];
  return tail.slice(last && kinds.size > 0 && TOTAL_LABEL.test(labelOf(last)) ? end - 1 : end);
}

/** Whether the last row has only numbers, and lacks the first value that every row before it has. */
function endsUnlabelled(rows: readonly GridRow[]) {
  const [last, ...others] = rows.toReversed();
  const key = others[0]?.cells.findIndex((cell) => cell !== null) ?? -1;
  const keyed = others.length > 1 && others.every(({ cells }) => cells[key] !== null);
  return (
    keyed && last?.cells[key] === null && filled(last).every((cell) => kindOf(cell) === 'number')
  );
}

/** Finds the table from a sheet's first and last rows, and says what it leaves out. */
export function findLayout(head: readonly GridRow[], tail: readonly GridRow[]): Layout {
  const kinds = typedColumns(head.length > 1 ? head.slice(1) : head);
  const header = findHeader(head, kinds);
  const notes: string[] = [];
  const leaveOut = (rows: readonly GridRow[], where: string) => {
    const shown = rows.slice(0, 3).map(quote).join(', ');
    if (rows.length > 0) notes.push(`${rows.length} row(s) ${where} are left out: ${shown}`);
  };

  const start = header ? head.indexOf(header) : 0;
  leaveOut(head.slice(0, start), 'above the header');
  if (!header) notes.push('no header was found, so the columns are numbered');
  else if (kinds.size > 0 && !isLabels(header, kinds)) {
    notes.push(`the row ${quote(header)} is read as the header, although it has numbers`);
  }
  const below = header ? subheaders(head.slice(start + 1), kinds) : [];
  leaveOut(below, 'of units or labels below the header');

  const from = ((below.at(-1) ?? header)?.at ?? -1) + 1;
  const footer = footerOf(
    tail.filter(({ at }) => at >= from),
    widthOf(head),
    kinds,
  );
  leaveOut(footer, 'of totals or notes at the end');
  const to = footer[0] ? footer[0].at - 1 : (tail.at(-1)?.at ?? 0);
  if (endsUnlabelled(tail.filter(({ at }) => at >= from && at <= to))) {
    notes.push('the last row has numbers but no label: if they are totals, leave it out of sums');
  }
  return {
    header,
    names: header ? namesOf(header, head[start - 1], below) : [],
    from,
    to,
    notes,
  };
}
