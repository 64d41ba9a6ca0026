import { ToolError, markdownTable } from '@plugdeck/core';
import { type ChildNode, type Element, Text, isTag } from 'domhandler';
import { existsOne, findOne, textContent } from 'domutils';

const MAX_CELLS = 500_000;

/** The rows of each section, and the caption or stray content that is shown above the table. */
function partsOf(table: Element) {
  const above: ChildNode[] = [];
  const childrenOf = (parent: Element, names: RegExp): Element[] =>
    parent.children.flatMap((child) => {
      if (isTag(child) && names.test(child.name)) return child;
      // ARIA lets plain elements stand between a table's parts.
      const isPlain = isTag(child) && /^(?:div|span)$/.test(child.name);
      if (isPlain && existsOne(({ name }) => names.test(name), child)) {
        return childrenOf(child, names);
      }
      above.push(child);
      return [];
    });
  const groups = childrenOf(table, /^(?:thead|tbody|tfoot|tr)$/);
  // Only ARIA's tables have rows outside any section.
  const loose = groups.filter(({ name }) => name === 'tr');
  const sections = ['thead', 'tbody', 'tfoot']
    .flatMap((kind) => groups.filter(({ name }) => name === kind))
    .map((group) => childrenOf(group, /^tr$/));
  return {
    sections: [loose, ...sections].map((rows) => rows.map((row) => childrenOf(row, /^t[dh]$/))),
    above,
  };
}

/** What an icon says to a screen reader. A tick and a cross would both be an empty cell. */
function labelIn(cell: ChildNode[]) {
  const labelOf = (icon: Element) =>
    icon.name === 'title' ? textContent(icon) : icon.attribs['aria-label'] || icon.attribs.title;
  const icon = findOne((element) => !!labelOf(element), cell);
  return new Text((icon && labelOf(icon)) ?? '');
}

/** Whether a table holds data. Others arrange the page, and Markdown cells cannot hold that. */
export function holdsData(table: Element): boolean {
  if (table.attribs.role === 'presentation') return false;
  const rows = partsOf(table).sections.flat();
  const [first = []] = rows;
  if (rows.length > 1 && first.length > 1 && first.every(({ name }) => name === 'th')) return true;
  const headed = rows.some((row) => row.some(({ name }) => name === 'th'));
  const blocks = headed ? /^table$/ : /^(?:table|pre|h[1-6])$/;
  return (
    rows.length > 1 &&
    rows.some((row) => row.length > 1) &&
    !existsOne(({ name }) => blocks.test(name), table.children)
  );
}

const span = (value = '') => Math.min(Math.max(Number.parseInt(value) || 1, 1), 1000);

/** A table as a full rectangle, so that no value slides under another column's heading. */
export function tableOf(table: Element, blocksOf: (nodes: ChildNode[]) => string[]): string {
  const { sections, above } = partsOf(table);
  const height = sections.flat().length;
  let width = 0;
  // No cell reaches from one section into the next.
  const lines = sections.flatMap((rows) => {
    const grid = rows.map((): (string | undefined)[] => []);
    for (const [top, row] of rows.entries()) {
      let left = 0;
      for (const { attribs, children } of row) {
        while (grid[top]?.[left] !== undefined) left++;
        const right = left + span(attribs.colspan);
        const bottom = attribs.rowspan === '0' ? rows.length : top + span(attribs.rowspan);
        width = Math.max(width, right);
        if (width * height > MAX_CELLS) {
          throw new ToolError(`It has a table of over ${MAX_CELLS} cells.`);
        }
        const text = blocksOf(children).join('\n') || blocksOf([labelIn(children)]).join('');
        const content = text.replace(/\n+/g, '<br>').replace(/(?<!\\)\|/g, '\\|');
        // A value holds for every cell that it spans; a long remark is said once.
        const repeated = content.length <= 100 ? content : '';
        for (const [down, line] of grid.slice(top, bottom).entries()) {
          for (let x = left; x < right; x++)
            line[x] = down === 0 && x === left ? content : repeated;
        }
        left = right;
      }
    }
    return grid;
  });
  const [header = [], ...body] = lines.map((line) =>
    Array.from({ length: width }, (_, x) => line[x] ?? ''),
  );
  const filled = body.filter((line) => line.some(Boolean));
  return [...blocksOf(above), markdownTable(header, filled)].join('\n\n');
}
