import { type Element, isTag, isText } from 'domhandler';
import { prevElementSibling } from 'domutils';
import { escapeUTF8 } from 'entities';

// In HTML output, these are MathML's elements. All other `mjx-` elements only position them.
const HTML_NODE = /^mjx-(?!mark$|mid$)(m[a-z]+|texatom|semantics|inferredmrow)$/;
const TOKEN = /^(?:mi|mn|mo|ms|mtext)$/;
const GROUP = /^(?:mrow|inferredmrow|texatom|mstyle|mpadded|semantics)$/;
// Pieces of a tall bracket, and glyphs that only MathJax's fonts know.
const FRAGMENT = /[\u239b-\u23b7\p{Co}]/u;

const kindOf = ({ name, attribs }: Element) =>
  attribs['data-mml-node']?.toLowerCase() ?? HTML_NODE.exec(name)?.[1];

/** An `mjx-munderover` positions its base and lower limit with an `mjx-munder`. */
const stacksLimits = ({ name, parent }: Element) =>
  name === 'mjx-munder' &&
  !!parent &&
  prevElementSibling(parent)?.name === 'mjx-over' &&
  isTag(parent) &&
  parent.name === 'mjx-box';

/** The nearest MathML nodes under an element, without root signs and equation numbers. */
const nodesUnder = ({ children }: Element): Element[] =>
  children.filter(isTag).flatMap((child) => {
    if (/^mjx-(?:surd|labels)$/.test(child.name) || 'data-labels' in child.attribs) return [];
    return kindOf(child) && !stacksLimits(child) ? [child] : nodesUnder(child);
  });

/** A token's characters, which a class or an attribute may give as code points. */
function charactersOf(element: Element): string {
  const code =
    element.attribs['data-c'] ?? /mjx-c([\dA-F]+)/.exec(element.attribs.class ?? '')?.[1];
  if (code) return String.fromCodePoint(Number.parseInt(code, 16));
  const parts = element.children.map((child) => {
    if (isText(child)) return child.data.replace(/\n\s*/g, '');
    return isTag(child) ? charactersOf(child) : '';
  });
  return parts.join('');
}

const heightOf = ({ attribs }: Element) =>
  Number(/translate\([^,]*,([^)]*)/.exec(attribs.transform ?? '')?.[1] ?? 0);

/** A node's children in MathML's order, which is not always the one they are drawn in. */
function operandsOf(node: Element, kind: string): Element[] {
  const drawn = nodesUnder(node);
  const pick = (...order: number[]) => order.flatMap((index) => drawn[index] ?? []);
  const hasBothScripts = kind === 'msubsup' || kind === 'munderover';
  if (node.name === 'g') {
    if (kind === 'msqrt' || kind === 'mroot') return drawn.slice(0, -1);
    if (!hasBothScripts) return drawn;
    return [...pick(0), ...pick(1, 2).sort((a, b) => heightOf(a) - heightOf(b))];
  }
  const startsAbove = /^mjx-(?:over|root)$/.test(node.children.find(isTag)?.name ?? '');
  if (hasBothScripts) return startsAbove ? pick(1, 2, 0) : pick(0, 2, 1);
  return startsAbove ? pick(1, 0) : drawn;
}

/** Without its bar, a fraction is a binomial coefficient. */
function hasBar({ name, children }: Element) {
  if (name === 'g') return children.some((child) => isTag(child) && child.name === 'rect');
  return !children.some((child) => isTag(child) && 'atop' in child.attribs);
}

/** The MathML that MathJax 3 or 4 drew as HTML or SVG. Throws if a part cannot be told. */
export function mathMlOfMathJax(node: Element): string {
  const kind = kindOf(node) ?? '';
  if (kind === 'mspace' || kind === 'mphantom') return '<mspace/>';
  if (TOKEN.test(kind)) {
    const text = charactersOf(node).replace(/[\u{1d400}-\u{1d7ff}]/gu, (one) =>
      one.normalize('NFKC'),
    );
    if (FRAGMENT.test(text)) throw new Error('A sign is drawn in pieces.');
    return `<${kind}>${escapeUTF8(text)}</${kind}>`;
  }
  const operands = operandsOf(node, kind).map(mathMlOfMathJax).join('');
  if (GROUP.test(kind)) return `<mrow>${operands}</mrow>`;
  if (kind === 'mlabeledtr') return `<mtr>${operands}</mtr>`;
  if (kind === 'mfrac' && !hasBar(node)) return `<mfrac linethickness="0">${operands}</mfrac>`;
  if (/^m(?:enclose|multiscripts|action|error|fenced)$/.test(kind)) {
    throw new Error(`The drawing of ${kind} does not say what it means.`);
  }
  return `<${kind}>${operands}</${kind}>`;
}
