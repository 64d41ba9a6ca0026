import { fenced } from '@plugdeck/core';
import { type ChildNode, type Element, isTag, isText } from 'domhandler';
import { findOne } from 'domutils';
import { isNotText } from './text-measure.js';

const LANGUAGE = /(?:^|\s)(?:language|lang|highlight-source|highlight)-([\w+#-]+)/;
const LINE_NUMBERS = /\b(?:line-?numbers?-rows|linenos?|gutter)\b/;

/** The source code that highlighted markup shows. */
export function codeOf(node: ChildNode): string {
  if (isText(node)) return node.data;
  if (!isTag(node) || isNotText(node) || node.name === 'button') return '';
  if (node.name === 'br') return '\n';
  if (node.name === 'span' && LINE_NUMBERS.test(node.attribs.class ?? '')) return '';
  const code = node.children.map(codeOf).join('');
  // Some highlighters put each line in a block of its own.
  return node.name === 'div' && !code.endsWith('\n') ? `${code}\n` : code;
}

/** A `<pre>` as a fenced block, with the language that a class on or around it names. */
export function codeBlock(pre: Element): string {
  const code = findOne(({ name }) => name === 'code', pre.children);
  const holders = [code, pre, pre.parent, pre.parent?.parent];
  const classes = holders.map((node) => (node && isTag(node) ? node.attribs.class : ''));
  const source = codeOf(pre).replace(/^\n/, '').trimEnd();
  return source && fenced(source, LANGUAGE.exec(classes.join(' '))?.[1]);
}

/** Code within a line, between more backticks than it holds in a row. */
export function codeSpan(source: string): string {
  const code = source.replace(/\s+/g, ' ');
  if (!code.includes('`')) return code.trim() ? `\`${code}\`` : code;
  const marks = fenced(code).split('\n', 1).join('');
  return `${marks} ${code} ${marks}`;
}

/** A formula's TeX source, if the page has it. Flattened to its text, x² would read as x2. */
export function texOf(math: Element): string | undefined {
  const source = findOne(({ attribs }) => attribs.encoding === 'application/x-tex', math);
  return math.attribs.alttext ?? (source ? codeOf(source) : undefined);
}
