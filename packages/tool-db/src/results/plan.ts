import type { Column } from '../engine.ts';
import { type Cell, isCut } from './cells.ts';

const MAX_DEPTH = 20;

const textOf = (cell: Cell = null) => (isCut(cell) ? `${cell.cut}…(cut)` : String(cell));

/** SQLite's steps, each indented under its parent. */
function tree(rows: readonly Cell[][]) {
  const depths = new Map<Cell | undefined, number>();
  return rows.map(([id, parent, , detail]) => {
    const depth = Math.min((depths.get(parent) ?? -1) + 1, MAX_DEPTH);
    depths.set(id, depth);
    return '  '.repeat(depth) + textOf(detail);
  });
}

/** A query plan as text, with its indentation and without escapes. */
export function planText(columns: readonly Column[], rows: readonly Cell[][]): string {
  const step = (row: readonly Cell[]) =>
    columns.length === 1
      ? textOf(row[0])
      : columns
          .flatMap(({ name }, at) =>
            row[at] === null || row[at] === '' ? [] : `${name}: ${textOf(row[at])}`,
          )
          .join(', ');
  const lines = columns[1]?.name === 'parent' ? tree(rows) : rows.map(step);
  return lines.join('\n').trimEnd();
}
