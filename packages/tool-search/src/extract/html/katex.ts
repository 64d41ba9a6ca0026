import { type ChildNode, type Element, isTag, isText } from 'domhandler';
import { findOne } from 'domutils';

const FONT = /\bmath(?:bb|bf|cal|frak|scr)\b/;
// The stroke that KaTeX lays over a relation to negate it.
const NOT = '\ue020';

const has = ({ attribs }: Element, name: string) => attribs.class?.split(' ').includes(name);

/** The layers of the first stack within `nodes`, from the lowest up. */
function layersOf(nodes: ChildNode[]) {
  return findOne((element) => !!has(element, 'vlist'), nodes)?.children.filter(isTag) ?? [];
}

const texOfLayer = (layer?: Element) => layer?.children.map(texOfKatex).join('').trim() ?? '';

/** An element that stacks its parts: a fraction, a root, scripts or an operator's limits. */
function texOfStack(element: Element): string | undefined {
  const { children } = element;
  const stack = children.filter(isTag).find((child) => has(child, 'vlist-t'));
  if (!stack) return undefined;
  const layers = layersOf([stack]);
  const [lowest, highest] = [texOfLayer(layers[0]), () => texOfLayer(layers.at(-1))];
  if (has(element, 'mfrac')) {
    return layers.length === 3
      ? `\\frac{${highest()}}{${lowest}}`
      : `{${highest()} \\atop ${lowest}}`;
  }
  if (has(element, 'sqrt')) {
    const degree = texOfLayer(layersOf(children.slice(0, children.indexOf(stack)))[0]);
    return `\\sqrt${degree && `[${degree}]`}{${lowest}}`;
  }
  if (has(element, 'msupsub')) {
    if (layers.length === 2) return `_{${lowest}}^{${highest()}}`;
    // A stack that reaches below the line has a second row.
    return has(stack, 'vlist-t2') ? `_{${lowest}}` : `^{${lowest}}`;
  }
  if (has(element, 'op-limits')) {
    const isLimit = (layer: Element) => layer.children.some((c) => isTag(c) && has(c, 'mtight'));
    const at = layers.findIndex((layer) => !isLimit(layer));
    const [below, above] = [at > 0 ? lowest : '', texOfLayer(layers[at + 1])];
    const operator = at > 0 ? texOfLayer(layers[at]) : lowest;
    return `${operator}${below && `_{${below}}`}${above && `^{${above}}`}`;
  }
  throw new Error('A stack of an unknown kind.');
}

/** The TeX that KaTeX drew as HTML. Throws if a part cannot be told. */
export function texOfKatex(node: ChildNode): string {
  if (isText(node)) {
    return node.data
      .replace(/[{}%#&$_]/g, '\\$&')
      .replaceAll(NOT, '\\not')
      .replaceAll('\u200b', '');
  }
  if (!isTag(node)) return '';
  if (node.name === 'svg') throw new Error('A sign is drawn as a picture.');
  if (has(node, 'mspace') || /color:\s*transparent/.test(node.attribs.style ?? '')) return ' ';
  const tex = texOfStack(node) ?? node.children.map(texOfKatex).join('');
  if (has(node, 'tag') || has(node, 'katex-tag')) return ` \\qquad ${tex}`;
  const font = has(node, 'text') ? 'text' : FONT.exec(node.attribs.class ?? '')?.[0];
  return font ? `\\${font}{${tex}}` : tex;
}
