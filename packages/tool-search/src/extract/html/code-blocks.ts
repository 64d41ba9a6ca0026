import { fenced } from '@plugdeck/core';
import { type ChildNode, type Element, isTag, isText } from 'domhandler';
import { existsOne, findAll, nextElementSibling, textContent } from 'domutils';
import { hidesItself, isNotText } from './text-measure.ts';

const LANGUAGE = /(?:^|\s)(?:language|lang|highlight-source|highlight)-([\w+#-]+)/;
const LINE = /(?:^|\s)(?:code-|token-)?line(?:\s|$)/;
const GUTTER =
  /line-?(?:num|nos?\b)|gutter|(?<![a-z])(?:lnt?|lnum|select-none|(?:blob|crayon)-nums?)(?![a-z])/i;
const NUMBERS = /^[\d\s.:|]*$/;
const POPUP = /hover-info|popup|tooltip-?(?:text|content)|sr-only/;
const TOOLBAR = /header|toolbar|select-none/;
const EDITOR = /(?:^|\s)(?:cm-content|CodeMirror-code|ace_text-layer)(?:\s|$)/;
const CODE_BOX = /(?:^|\s)code-?block(?:\s|$)/i;
const TABLE_PART = /^(?:table|tbody|tr)$/;

const isPre = ({ name }: Element) => name === 'pre';
const holdsNumbers = (element: Element) => NUMBERS.test(textContent(element));

function looksLikeGutter(element: Element) {
  const { class: names = '', style = '', 'data-line-number': number } = element.attribs;
  // Some highlighters put that attribute on the line itself, whose code may be just a number.
  const showsNumber = number !== undefined && ['', number].includes(textContent(element).trim());
  return GUTTER.test(names) || /user-select:\s*none/.test(style) || showsNumber;
}

/** Whether an element within code holds line numbers, which would join the code's own digits. */
function isGutter(element: Element) {
  const { name, attribs, prev, next } = element;
  if (name === 'code' || name === 'pre' || name === 'tr' || LINE.test(attribs.class ?? ''))
    return false;
  if (name === 'td') return !!nextElementSibling(element) && holdsNumbers(element);
  const isColumn = name === 'span' && !prev && !!next && isTag(next) && next.name === 'div';
  const isMarked = attribs['aria-hidden'] === 'true' || looksLikeGutter(element);
  // A number that links to its own line.
  const isAnchor =
    name === 'a' &&
    /^#(?:l|n|line)?-?(\d+)$/i.exec(attribs.href ?? '')?.[1] === textContent(element).trim();
  return (isColumn || isMarked || isAnchor) && holdsNumbers(element);
}

/** What a highlighter adds around the code: numbers, buttons, their bar, and pop-ups. */
function isDecoration(element: Element) {
  const { name, attribs, children } = element;
  const isButton = (child: Element) => child.name === 'button';
  if (isButton(element) || isNotText(element) || isGutter(element)) return true;
  if (name !== 'pre' && hidesItself(element)) return true;
  const names = attribs.class ?? '';
  return (
    POPUP.test(names) || (TOOLBAR.test(names) && name === 'div' && existsOne(isButton, children))
  );
}

/** Whether a style sheet, or the browser's own, ends a line after this element. */
function endsLine({ name, attribs, next }: Element, code: string) {
  // One example in two flavours, of which a switch shows one.
  if (name === 'code') return code.includes('\n') && !!next && isTag(next) && next.name === name;
  return (
    /^(?:div|p|pre|li|tr)$/.test(name) ||
    LINE.test(attribs.class ?? '') ||
    /display:\s*(?:block|flex)/.test(attribs.style ?? '')
  );
}

/** The source code that highlighted markup shows. */
export function codeOf({ name, children }: Element): string {
  // The spaces between a table's tags are not shown.
  const isLayout = TABLE_PART.test(name) || (name === 'td' && existsOne(isPre, children));
  const isShown = (child: ChildNode) => !isLayout || !isText(child) || child.data.trim() !== '';
  return children.filter(isShown).map(partOf).join('');
}

function partOf(node: ChildNode): string {
  if (isText(node)) return node.data.replaceAll('\u00a0', ' ');
  if (!isTag(node) || isDecoration(node)) return '';
  const { name, next } = node;
  if (name === 'br') return '\n';
  const code = codeOf(node);
  if (name === 'sup') return `^${code}`;
  if (!endsLine(node, code) || code.endsWith('\n')) return code;
  const isEnded =
    name !== 'tr' &&
    next &&
    (isText(next) ? next.data[0] === '\n' : isTag(next) && next.name === 'br');
  return isEnded ? code : `${code}\n`;
}

/** Whether a table only sets line numbers beside code. */
function isListing({ children }: Element) {
  const rows = children.filter(isTag).flatMap((section) => section.children.filter(isTag));
  return (
    rows.length > 0 &&
    rows.every((row) => {
      const gutters = row.children.filter(isTag);
      const code = gutters.pop();
      if (!code || gutters.length === 0) return false;
      const isMarked =
        existsOne(looksLikeGutter, gutters) ||
        (existsOne(isPre, gutters) && existsOne(isPre, [code]));
      return isMarked && gutters.every((cell) => cell.name === 'td' && holdsNumbers(cell));
    })
  );
}

/** Whether an element's lines and spaces have to stay as they are. */
export function isPreformatted(element: Element): boolean {
  const { name, attribs, children } = element;
  const { style = '', class: names = '' } = attribs;
  if (name === 'table') return isListing(element);
  if (name === 'code') {
    return (
      children.some((child) => isTag(child) && child.name === 'br') ||
      /(?:^|\s)block(?:\s|$)/.test(names) ||
      (/white-space:\s*pre|display:\s*block/.test(style) && textContent(element).includes('\n'))
    );
  }
  if (name !== 'div') return /^(?:pre|xmp|listing|textarea)$/.test(name);
  const isBareCode = CODE_BOX.test(names) && !children.some(isTag);
  return isBareCode || EDITOR.test(names) || /white-space:\s*pre\s*(?:;|$)/.test(style);
}

/** A preformatted element as a fenced block, with the language that is named on or around it. */
export function codeBlock(pre: Element): string {
  const inner = findAll(({ name }) => name === 'code', pre.children).slice(0, 2);
  const named = [...inner, pre, pre.parent, pre.parent?.parent].map((node) => {
    const attribs = node && isTag(node) ? node.attribs : {};
    return (
      LANGUAGE.exec(attribs.class ?? '')?.[1] ?? attribs['data-language'] ?? attribs['data-lang']
    );
  });
  const source = codeOf(pre).replace(/^\n/, '').trimEnd();
  return source && fenced(source, named.find(Boolean)?.slice(0, 40));
}
