/** A piece of a page's text in one font and size, as PDF.js gives it. */
export interface Run {
  str: string;
  hasEOL: boolean;
  width: number;
  height: number;
  /** Its matrix: the first two numbers give its direction, and the last two its place. */
  transform: number[];
}

/** Text between wide gaps. Places count along and across its own direction, so pages may be turned. */
export interface Cell {
  text: string;
  left: number;
  right: number;
  baseline: number;
  height: number;
}

/** A line as it reads, and cut at its wide gaps. */
export interface Line {
  text: string;
  cells: Cell[];
}

// In font sizes. The spaces of justified text are narrower.
const COLUMN_GAP = 0.8;
const LEADS_ON = /^(?:[^\p{L}\p{N}\s–—-]|\(?(?:\d{1,2}|[a-z]|[ivx]{2,4})[.)])$/u;

function placeOf({ str, width, height, transform: [a = 1, b = 0, , , x = 0, y = 0] }: Run): Cell {
  const scale = Math.hypot(a, b);
  const left = (x * a + y * b) / scale;
  return { text: str, left, right: left + width, baseline: (y * a - x * b) / scale, height };
}

/** Whether a run is smaller than the text before it, and raised or lowered within its line. */
function shiftOf({ height, baseline }: Cell, before: Cell) {
  const rise = (baseline - before.baseline) / before.height;
  if (height > before.height * 0.85) return undefined;
  if (rise > 0.2 && rise < 0.7) return 'sup';
  return rise < -0.1 && rise > -0.4 ? 'sub' : undefined;
}

function continues(cell: Cell, next: Cell, isFirst: boolean) {
  const gap = Math.max(next.left - cell.right, cell.left - next.right);
  const text = cell.text.trim();
  // A bullet, an item's number and a currency sign belong to what follows them.
  return gap < cell.height * COLUMN_GAP || (isFirst ? LEADS_ON : /^\p{Sc}$/u).test(text);
}

const joinShifts = (text: string) => text.replace(/<\/(su[bp])>( ?)<\1>/g, '$2');

function lineOf(runs: Run[]): Line {
  const cells: Cell[] = [];
  let text = '';
  let before: Cell | undefined;
  for (const piece of runs.map(placeOf)) {
    const cell = cells.at(-1);
    if (piece.text.trim() === '') {
      if (cell) cell.text += piece.text;
    } else if (cell && before && continues(cell, piece, cells.length === 1)) {
      const tag = shiftOf(piece, before);
      if (tag) piece.text = `<${tag}>${piece.text}</${tag}>`;
      else before = piece;
      cell.text += piece.text;
      cell.left = Math.min(cell.left, piece.left);
      cell.right = Math.max(cell.right, piece.right);
    } else cells.push({ ...(before = piece) });
    text += piece.text;
  }
  for (const cell of cells) cell.text = joinShifts(cell.text).trim();
  return { text: joinShifts(text), cells };
}

/** A page's lines. Raised and lowered runs are marked, or 10⁶ would read as 106. */
export function linesOf(runs: Run[]): Line[] {
  const lines: Run[][] = [[]];
  for (const run of runs) {
    lines.at(-1)?.push(run);
    if (run.hasEOL) lines.push([]);
  }
  return lines.map(lineOf);
}
