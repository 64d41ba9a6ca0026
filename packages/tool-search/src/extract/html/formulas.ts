import { type Element, type ParentNode, Text, isTag } from 'domhandler';
import { findOne, getOuterHTML, nextElementSibling, textContent } from 'domutils';
import { MathMLToLaTeX } from 'mathml-to-latex';
import { texOfKatex } from './katex.ts';
import { mathMlOfMathJax } from './mathjax.ts';

const UNREAD = '[unread formula]';
const DRAWING_CLASS =
  /(?:^|\s)(?:katex(?:-html)?|mwe-math-element|mjx-chtml|MathJax(?:_(?:Display|SVG|SVG_Display|CHTML|PHTML|Preview))?)(?:\s|$)/;
const MATH_CLASS = /(?<![a-z])(?:(?:la|ka)?tex|math|equation|formula)(?![a-z])/i;
const TEX_COMMAND = /(?:^|[^\w:\\]|\b\w)\\[a-z]{2,}/;
const TEX_ATTRIBUTES = ['data-latex', 'data-tex', 'data-math', 'data-formula', 'data-entry'];

const isTexScript = ({ name, attribs }: Element) =>
  name === 'script' && !!attribs.type?.startsWith('math/tex');

const isDrawing = ({ name, attribs }: Element) =>
  name === 'math' || name === 'mjx-container' || DRAWING_CLASS.test(attribs.class ?? '');

const texAttribute = ({ attribs }: Element) =>
  TEX_ATTRIBUTES.map((name) => attribs[name]).find(Boolean);

/** The TeX in a picture's `alt`, or in the address of a service that draws it. */
function texOfPicture({ attribs: { alt = '', src = '', class: names = '' } }: Element) {
  const isSource = TEX_COMMAND.test(alt) && /[{}^=]/.test(alt);
  if (alt && (isSource || /(?:^|\s)(?:latex|tex|math)(?:\s|$)/.test(names))) return alt;
  if (!/%5c[a-z]|codecogs\.com|[?&]latex=/i.test(src)) return undefined;
  const url = URL.parse(src, 'https://relative.invalid');
  if (!url) return undefined;
  const named = url.searchParams.get('latex') ?? url.searchParams.get('chl');
  if (named) return named;
  const encoded = url.search.slice(1) || url.pathname.replace(/.*\//, '');
  const tex = new URLSearchParams(`tex=${encoded.replace(/[+&]/g, encodeURIComponent)}`).get('tex');
  return tex && (url.hostname.endsWith('codecogs.com') || /[{+^]/.test(tex)) ? tex : undefined;
}

const texOfMathMl = (mathMl: string) =>
  MathMLToLaTeX.convert(mathMl).replace(/\\text(?:rm)?\{ \}/g, ' ');

/** The best source that a drawn formula holds. Throws if its layout is not understood. */
function texOfDrawing(drawing: Element): string | undefined {
  const find = (test: (element: Element) => boolean) => findOne(test, [drawing]);
  const math = find(({ name }) => name === 'math');
  const annotation = find(({ attribs }) => attribs.encoding === 'application/x-tex');
  const jax = find(({ name, attribs }) => name === 'mjx-math' || 'data-mml-node' in attribs);
  const source =
    math?.attribs.alttext ||
    (annotation && textContent(annotation)) ||
    texAttribute(jax ?? drawing);
  if (source) return source;
  if (math) return texOfMathMl(getOuterHTML(math, { xmlMode: true, encodeEntities: 'utf8' }));
  if (jax) return texOfMathMl(mathMlOfMathJax(jax));
  const katex = find(({ attribs }) => attribs.class === 'katex-html');
  if (katex) return texOfKatex(katex);
  const mathMl = find(({ attribs }) => 'data-mathml' in attribs)?.attribs['data-mathml'];
  return mathMl ? texOfMathMl(mathMl) : find(({ name }) => name === 'img')?.attribs.alt;
}

/** MathJax 2 puts a preview and a drawing before the script that holds their source. */
function repeatsScript(element: Element | null, drawings = 2): boolean {
  if (!element || isTexScript(element)) return !!element;
  const isMathJax = /MathJax|mjx-chtml/.test(element.attribs.class ?? '');
  return isMathJax && drawings > 0 && repeatsScript(nextElementSibling(element), drawings - 1);
}

/** An element's formula as it is written in Markdown, if it is one. */
function formulaOf(element: Element): string | undefined {
  const written = (tex: string) => tex.trim() && `$${tex.replace(/\s+/g, ' ').trim()}$`;
  if (isTexScript(element)) return written(textContent(element));
  const stated =
    element.name === 'img'
      ? texOfPicture(element)
      : MATH_CLASS.test(element.attribs.class ?? '') && texAttribute(element);
  if (stated) return written(stated);
  if (!isDrawing(element)) return undefined;
  if (repeatsScript(element) || element.children.length === 0) return '';
  // Source that the page leaves to a script.
  if (element.name !== 'math' && !element.children.some(isTag)) return textContent(element);
  try {
    return written(texOfDrawing(element) ?? '') || UNREAD;
  } catch {
    return UNREAD;
  }
}

/**
 * Turns each formula into a `<math>` that holds only its Markdown: TeX, or a mark that it could not
 * be read. Flattened to its text, ½ would read as 12.
 */
export function flattenFormulas(parent: ParentNode) {
  for (const child of parent.children) {
    if (!isTag(child)) continue;
    const formula = formulaOf(child);
    if (formula === undefined) flattenFormulas(child);
    else Object.assign(child, { name: 'math', attribs: {}, children: [new Text(formula)] });
  }
}
