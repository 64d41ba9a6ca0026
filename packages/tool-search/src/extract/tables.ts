import { ToolError, markdownTable } from '@plugdeck/core';
import { type ChildNode, type Element, isTag } from 'domhandler';
import { existsOne } from 'domutils';

const MAX_CELLS = 500_000;

/** The cells of each row, and the caption or stray content that browsers show above the table. */
function partsOf(table: Element) {
  const rows: Element[][] = [];
  const above: ChildNode[] = [];
  const visit = (parent: Element, row?: Element[]) => {
    for (const child of parent.children) {
      if (!isTag(child)) above.push(child);
      else if (row && /^t[dh]$/.test(child.name)) row.push(child);
      else if (child.name === 'tr') visit(child, rows[rows.push([]) - 1]);
      else if (/^(?:thead|tbody|tfoot|form)$/.test(child.name)) visit(child, row);
      else above.push(child);
    }
  };
  visit(table);
  return { rows, above };
}

/** Whether a table holds data. Others arrange the page, and Markdown cells cannot hold that. */
export function holdsData(table: Element): boolean {
  if (table.attribs.role === 'presentation') return false;
  const { rows } = partsOf(table);
  const headed = rows.some((row) => row.some(({ name }) => name === 'th'));
  const blocks = headed ? /^table$/ : /^(?:table|pre|h[1-6])$/;
  return (
    rows.length > 1 &&
    rows.some((row) => row.length > 1) &&
    !existsOne(({ name }) => blocks.test(name), table.children)
  );
}

/** A table as a full rectangle, so that no value slides under another column's heading. */
export function tableOf(table: Element, blocksOf: (nodes: ChildNode[]) => string[]): string {
  const { rows, above } = partsOf(table);
  const grid = rows.map((): (string | undefined)[] => []);
  const span = (value = '') => Math.min(Math.max(Number.parseInt(value) || 1, 1), 1000);
  let width = 0;
  for (const [top, row] of rows.entries()) {
    let left = 0;
    for (const { attribs, children } of row) {
      while (grid[top]?.[left] !== undefined) left++;
      const right = left + span(attribs.colspan);
      width = Math.max(width, right);
      if (width * rows.length > MAX_CELLS) {
        throw new ToolError(`It has a table of over ${MAX_CELLS} cells.`);
      }
      const lines = blocksOf(children).join('\n');
      const content = lines.replace(/\n+/g, '<br>').replace(/(?<!\\)\|/g, '\\|');
      // A value holds for every cell that it spans; a long remark is said once.
      const repeated = content.length <= 100 ? content : '';
      for (const [down, line] of grid.slice(top, top + span(attribs.rowspan)).entries()) {
        for (let x = left; x < right; x++) line[x] = down === 0 && x === left ? content : repeated;
      }
      left = right;
    }
  }
  const [header = [], ...body] = grid.map((line) =>
    Array.from({ length: width }, (_, x) => line[x] ?? ''),
  );
  return [
    ...blocksOf(above),
    markdownTable(
      header,
      body.filter((line) => line.some(Boolean)),
    ),
  ].join('\n\n');
}
