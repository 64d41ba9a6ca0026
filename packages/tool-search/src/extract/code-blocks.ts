import { fenced } from '@plugdeck/core';
import { type ChildNode, type Element, isTag, isText } from 'domhandler';
import { findOne } from 'domutils';
import { isNotText } from './text-measure.ts';

const LANGUAGE = /(?:^|\s)(?:language|lang|highlight-source|highlight)-([\w+#-]+)/;
const LINE = /(?:^|\s)(?:code-|token-)?line(?:\s|$)/;
const LINE_NUMBERS = /\b(?:line-?numbers?-rows|linenos?|gutter)\b/;

/** Whether a style sheet, or the browser's own, ends a line after this element. */
function endsLine({ name, attribs, next }: Element, code: string) {
  // One example in two flavours, of which a switch shows one.
  if (name === 'code') return code.includes('\n') && !!next && isTag(next) && next.name === name;
  return /^(?:div|p|li|tr)$/.test(name) || LINE.test(attribs.class ?? '');
}

/** The source code that highlighted markup shows. */
export function codeOf(node: ChildNode): string {
  if (isText(node)) return node.data;
  if (!isTag(node) || isNotText(node) || node.name === 'button') return '';
  const { name, attribs, children, next } = node;
  if (name === 'br') return '\n';
  if (/^(?:span|td)$/.test(name) && LINE_NUMBERS.test(attribs.class ?? '')) return '';
  const code = children.map(codeOf).join('');
  if (name === 'sup') return `^${code}`;
  // A line's number, which links to the line.
  if (attribs.href === `#${code}` && /^\d+$/.test(code)) return '';
  if (!endsLine(node, code) || code.endsWith('\n')) return code;
  const isEnded =
    next && (isText(next) ? next.data[0] === '\n' : isTag(next) && next.name === 'br');
  return isEnded ? code : `${code}\n`;
}

/** Whether an element's lines and spaces have to stay as they are. */
export function isPreformatted({ name, attribs, children }: Element): boolean {
  if (name === 'code') return children.some((child) => isTag(child) && child.name === 'br');
  if (name === 'div') return /white-space:\s*pre\s*(?:;|$)/.test(attribs.style ?? '');
  return /^(?:pre|xmp|listing|textarea)$/.test(name);
}

/** A preformatted element as a fenced block, with the language that a class on or around it names. */
export function codeBlock(pre: Element): string {
  const code = findOne(({ name }) => name === 'code', pre.children);
  const holders = [code, pre, pre.parent, pre.parent?.parent];
  const classes = holders.map((node) => (node && isTag(node) ? node.attribs.class : ''));
  const source = codeOf(pre).replace(/^\n/, '').trimEnd();
  return source && fenced(source, LANGUAGE.exec(classes.join(' '))?.[1]);
}

/** Code within a line, between more backticks than it holds in a row. */
export function codeSpan(source: string): string {
  const code = source.replace(/\n$/, '').replace(/\s+/g, ' ');
  if (!code.includes('`')) return code.trim() ? `\`${code}\`` : code;
  const marks = fenced(code).split('\n', 1).join('');
  return `${marks} ${code} ${marks}`;
}
