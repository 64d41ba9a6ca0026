import { ToolError } from '@plugdeck/core/worker';
import { type Document, Element } from 'domhandler';
import { findAll } from 'domutils';
import { parse } from 'parse5';
import { adapter } from 'parse5-htmlparser2-tree-adapter';

const MAX_DEPTH = 1000;
const TAG_OF_ROLE = new Map(
  Object.entries({
    table: 'table',
    grid: 'table',
    rowgroup: 'tbody',
    row: 'tr',
    cell: 'td',
    gridcell: 'td',
    columnheader: 'th',
    rowheader: 'th',
  }),
);
// In XHTML these are empty. In HTML they would swallow the rest of the page.
const SELF_CLOSED = /<(title|script|style|iframe|textarea)\b([^<>]*)\/>/g;

/** The tree that a browser without scripts builds, with ARIA's tables as real ones. */
export function treeOf(html: string): Document {
  // The parser always adds <html> and <body>.
  let depth = -2;
  const treeAdapter: typeof adapter = {
    ...adapter,
    // The adapter's own keeps three dictionaries for each element, too much for a large table.
    createElement(name, namespace, attributes) {
      const attribs = Object.fromEntries(attributes.map(({ name, value }) => [name, value]));
      return Object.assign(new Element(name, attribs), { namespace });
    },
    // Browsers merge the attributes of a second <body> into the first. None of them matter here.
    adoptAttributes() {},
    onItemPop: () => depth--,
    onItemPush() {
      if (++depth > MAX_DEPTH)
        throw new ToolError(`Its elements are nested over ${MAX_DEPTH} deep.`);
    },
  };
  const source = html.startsWith('<?xml') ? html.replace(SELF_CLOSED, '<$1$2></$1>') : html;
  const tree = parse(source, { treeAdapter, scriptingEnabled: false });
  for (const element of findAll(({ name }) => name === 'div' || name === 'span', tree)) {
    element.name = TAG_OF_ROLE.get(element.attribs.role ?? '') ?? element.name;
  }
  return tree;
}
