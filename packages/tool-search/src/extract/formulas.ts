import { type Element, isTag } from 'domhandler';
import { findOne, textContent } from 'domutils';

/** MathML's layouts as TeX, with #1 for the first child. */
const LAYOUTS = new Map(
  Object.entries({
    msup: '#1^{#2}',
    mover: '#1^{#2}',
    msub: '#1_{#2}',
    munder: '#1_{#2}',
    msubsup: '#1_{#2}^{#3}',
    munderover: '#1_{#2}^{#3}',
    mfrac: '\\frac{#1}{#2}',
    mroot: '\\sqrt[#2]{#1}',
    semantics: '#1',
    mphantom: '',
  }),
);

function toTex(element: Element): string {
  const { name, attribs, children } = element;
  const parts = children.filter(isTag).map(toTex);
  const isBinomial = name === 'mfrac' && Number.parseFloat(attribs.linethickness ?? '') === 0;
  const layout = isBinomial ? '{#1 \\atop #2}' : LAYOUTS.get(name);
  if (layout !== undefined) return layout.replace(/#(\d)/g, (_, n) => parts[n - 1] ?? '');
  if (name === 'msqrt') return `\\sqrt{${parts.join(' ')}}`;
  if (name === 'mfenced') return `${attribs.open ?? '('}${parts.join(', ')}${attribs.close ?? ')'}`;
  if (name === 'mtable') return `\\begin{matrix}${parts.join(' \\\\ ')}\\end{matrix}`;
  if (name === 'mtr') return parts.join(' & ');
  return parts.length > 0 ? parts.join(' ') : textContent(element).trim();
}

/** The TeX of an element that is a formula. Flattened to its text, x² would read as x2. */
export function texOf(element: Element): string | undefined {
  const { name, attribs } = element;
  if (name === 'script' && attribs.type?.startsWith('math/tex')) return textContent(element);
  if (name !== 'math') return undefined;
  const source = findOne((child) => child.attribs.encoding === 'application/x-tex', element);
  return attribs.alttext || (source ? textContent(source) : toTex(element));
}
