import { type Node, createScanner, findNodeAtLocation, parseTree } from 'jsonc-parser';
import { cut, lineBreakOf, splice } from './splice.ts';

// jsonc-parser's own `modify` reformats the neighbours of an edit, and deletes their comments.

const endOf = (node: Node) => node.offset + node.length;
const treeOf = (text: string) => parseTree(text, [], { allowTrailingComma: true });

function indentAt(text: string, offset: number) {
  const line = text.slice(text.lastIndexOf('\n', offset) + 1, offset);
  return line.slice(0, line.length - line.trimStart().length);
}

/** Where the comma after a node is, if it has one. */
function commaAfter(text: string, node: Node) {
  const scanner = createScanner(text, true);
  scanner.setPosition(endOf(node));
  scanner.scan();
  return text[scanner.getTokenOffset()] === ',' ? scanner.getTokenOffset() : undefined;
}

const stepOf = (text: string) => /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';

const written = (text: string, value: unknown, indent: string) =>
  JSON.stringify(value, null, stepOf(text)).replaceAll('\n', lineBreakOf(text) + indent);

function addProperty(text: string, object: Node, name: string, value: unknown) {
  const eol = lineBreakOf(text);
  const outer = indentAt(text, object.offset);
  const indent = outer + stepOf(text);
  const last = object.children?.at(-1);
  const trailing = last && commaAfter(text, last) !== undefined;
  const close = endOf(object) - 1;
  const at = text.slice(0, close).trimEnd().length;
  const added =
    `${eol}${indent}${JSON.stringify(name)}: ${written(text, value, indent)}` +
    `${trailing ? ',' : ''}${text.slice(at, close).includes('\n') ? '' : eol + outer}`;
  const longer = splice(text, at, at, added);
  return last && !trailing ? splice(longer, endOf(last), endOf(last), ',') : longer;
}

function removeProperty(text: string, property: Node) {
  const own = commaAfter(text, property);
  if (own !== undefined) return cut(splice(text, own, own + 1), property.offset, endOf(property));
  const shorter = cut(text, property.offset, endOf(property));
  const before = property.parent?.children?.at(-2);
  const comma = before && commaAfter(text, before);
  return comma === undefined ? shorter : splice(shorter, comma, comma + 1);
}

/** Sets one value in JSON with comments, or removes it with `undefined`. The rest stays as it is. */
export function setInJson(text: string, path: string[], value: unknown): string {
  const root = treeOf(text);
  if (!root) {
    const eol = lineBreakOf(text);
    return setInJson(`${text.trim() && text.trimEnd() + eol}{}${eol}`, path, value);
  }
  const node = findNodeAtLocation(root, path);
  if (value === undefined) return node?.parent ? removeProperty(text, node.parent) : text;
  if (node) {
    return splice(
      text,
      node.offset,
      endOf(node),
      written(text, value, indentAt(text, node.offset)),
    );
  }
  const [name = '', parentPath] = [path.at(-1), path.slice(0, -1)];
  const parent = findNodeAtLocation(root, parentPath);
  return parent?.type === 'object'
    ? addProperty(text, parent, name, value)
    : setInJson(text, parentPath, { [name]: value });
}
