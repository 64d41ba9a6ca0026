import { ToolError, markdownTable } from '@plugdeck/core';
import { type Element, isTag } from 'domhandler';
import { existsOne } from 'domutils';

const MAX_CELLS = 500_000;

const childrenNamed = (parent: Element, names: RegExp) =>
  parent.children.filter((child) => isTag(child)).filter(({ name }) => names.test(name));

function rowsOf(parent: Element): Element[] {
  return childrenNamed(parent, /^(?!caption$|table$)/).flatMap((child) =>
    child.name === 'tr' ? [child] : rowsOf(child),
  );
}

const cellsOf = (row: Element) => childrenNamed(row, /^t[dh]$/);

/** Whether a table holds data. Others arrange the page, and Markdown cells cannot hold that. */
export function holdsData(table: Element): boolean {
  if (table.attribs.role === 'presentation') return false;
  const rows = rowsOf(table);
  const headed = rows.some((row) => childrenNamed(row, /^th$/).length > 0);
  const blocks = headed ? /^table$/ : /^(?:table|pre|h[1-6])$/;
  return (
    rows.length > 1 &&
    rows.some((row) => cellsOf(row).length > 1) &&
    !existsOne(({ name }) => blocks.test(name), table.children)
  );
}

/** A table as a full rectangle, so that no value slides under another column's heading. */
export function tableOf(table: Element, blocksOf: (element: Element) => string[]): string {
  const rows = rowsOf(table);
  const grid = rows.map((): (string | undefined)[] => []);
  const span = (value = '') => Math.min(Math.max(Number.parseInt(value) || 1, 1), 1000);
  let width = 0;
  for (const [top, row] of rows.entries()) {
    let left = 0;
    for (const cell of cellsOf(row)) {
      while (grid[top]?.[left] !== undefined) left++;
      const right = left + span(cell.attribs.colspan);
      width = Math.max(width, right);
      if (width * rows.length > MAX_CELLS) {
        throw new ToolError(`It has a table of over ${MAX_CELLS} cells.`);
      }
      const content = blocksOf(cell)
        .join('\n')
        .replace(/\n+/g, '<br>')
        .replace(/(?<!\\)\|/g, '\\|');
      // A value holds for every cell that it spans; a long remark is said once.
      const repeated = content.length <= 100 ? content : '';
      for (const [down, line] of grid.slice(top, top + span(cell.attribs.rowspan)).entries()) {
        for (let x = left; x < right; x++) line[x] = down === 0 && x === left ? content : repeated;
      }
      left = right;
    }
  }
  const [header = [], ...body] = grid.map((line) =>
    Array.from({ length: width }, (_, x) => line[x] ?? ''),
  );
  const captions = childrenNamed(table, /^caption$/).flatMap(blocksOf);
  return [...captions, markdownTable(header, body)].join('\n\n');
}
