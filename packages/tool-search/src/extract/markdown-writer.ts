import { escapeMarkdown } from '@plugdeck/core';
import { type ChildNode, type Element, isTag, isText } from 'domhandler';
import { codeBlock, codeOf, codeSpan, texOf } from './code-blocks.js';
import { isNotText } from './text-measure.js';
import { holdsData, tableOf } from './tables.js';

const BLOCK =
  /^(?:p|div|main|article|section|header|footer|nav|aside|form|fieldset|legend|figure|figcaption|details|summary|address|center|caption|table|t[rdh]|d[ldt]|hr)$/;
const MARKS = new Map(
  Object.entries({
    'b strong': ['**', '**'],
    'i em': ['*', '*'],
    's del strike': ['~~', '~~'],
    sub: ['<sub>', '</sub>'],
    sup: ['<sup>', '</sup>'],
    rt: ['(', ')'],
    button: [' ', ' '],
  }).flatMap(([tags, marks]) => tags.split(' ').map((tag) => [tag, marks] as const)),
);
// A bare symbol that points into the same page is a heading's permalink.
const PERMALINK = /^\s*[#¶§\u200b]\s*$/;

const inline = (text: string) => escapeMarkdown(text.replace(/\s+/g, ' '));

// KaTeX draws each formula a second time, glyph by glyph.
const shows = (element: Element) => !isNotText(element) && element.attribs.class !== 'katex-html';

/** HTML nodes as Markdown blocks. Links are resolved against `base`, or stay as written. */
export function blocksOf(nodes: ChildNode[], base?: string): string[] {
  const writer = new Writer(base);
  writer.write(nodes);
  return writer.endParagraph();
}

class Writer {
  readonly #blocks: string[] = [];
  #paragraph: string[] = [];

  constructor(private readonly base?: string) {}

  write(nodes: ChildNode[]) {
    for (const child of nodes) {
      if (isText(child)) this.#paragraph.push(inline(child.data));
      else if (isTag(child) && shows(child)) this.#element(child);
    }
  }

  endParagraph() {
    const text = this.#paragraph
      .join('')
      .replace(/ {2,}/g, ' ')
      .replace(/ ?\n ?/g, '\n')
      .trim();
    if (text) this.#blocks.push(text.replace(/\n{3,}/g, '\n\n').replace(/^(?=#+ |>)/gm, '\\'));
    this.#paragraph = [];
    return this.#blocks;
  }

  #element(element: Element) {
    const { name } = element;
    const block = this.#block(element);
    const atom = block === undefined ? this.#atom(element) : undefined;
    const marks = MARKS.get(name);
    if (block !== undefined) this.endParagraph().push(...(block ? [block] : []));
    else if (atom !== undefined) this.#paragraph.push(atom);
    else if (name === 'a') this.#link(element);
    else if (marks) this.#wrap(element, (text) => marks.join(text));
    else if (BLOCK.test(name)) {
      this.endParagraph();
      this.write(element.children);
      this.endParagraph();
    } else this.write(element.children);
  }

  /** An element that Markdown has a block for. */
  #block(element: Element): string | undefined {
    const { name, children } = element;
    const within = (nodes: ChildNode[]) => blocksOf(nodes, this.base);
    if (name === 'pre') return codeBlock(element);
    if (name === 'ul' || name === 'ol') return this.#list(element);
    if (name === 'li') return item('- ', within(children));
    if (name === 'table' && holdsData(element)) return tableOf(element, within);
    if (name === 'blockquote')
      return within(children)
        .join('\n\n')
        .replace(/^(?=[^])/gm, '> ');
    if (!/^h[1-6]$/.test(name)) return undefined;
    const title = within(children).join(' ').replaceAll('\n', ' ');
    return title && `${'#'.repeat(Number(name[1]))} ${title}`;
  }

  #list({ name, attribs, children }: Element) {
    const lines: string[] = [];
    let number = Number(/\d{1,9}/.exec(attribs.start ?? '') ?? 1);
    for (const child of children) {
      if (isText(child)) lines.push(inline(child.data).trim());
      else if (isTag(child) && shows(child)) {
        const writer = new Writer(this.base);
        if (child.name === 'li') writer.write(child.children);
        else writer.#element(child);
        const marker = child.name !== 'li' ? '  ' : name === 'ol' ? `${number++}. ` : '- ';
        lines.push(item(marker, writer.endParagraph()));
      }
    }
    return lines.filter(Boolean).join('\n');
  }

  /** An element within a line whose children are not written one by one. */
  #atom(element: Element): string | undefined {
    const { name, attribs } = element;
    if (name === 'br') return '\n';
    if (
      name === 'code' &&
      element.children.every((child) => !isTag(child) || child.name !== 'pre')
    ) {
      return codeSpan(codeOf(element));
    }
    if (name === 'img') {
      const alt = inline(attribs.alt ?? '').trim();
      const source = this.#address(attribs['data-src'] ?? attribs.src);
      return alt && source ? `![${alt}](${source})` : alt;
    }
    const tex = name === 'math' && texOf(element);
    return tex ? `$${tex.trim()}$` : undefined;
  }

  #link(element: Element) {
    const address = this.#address(element.attribs.href);
    const wrapped = this.#wrap(element, (text) =>
      address ? `[${text}](${address})` : text.replace(PERMALINK, ''),
    );
    // A Markdown link cannot hold blocks, as a teaser card does.
    if (!wrapped && address) this.#paragraph.push(` <${address}> `);
  }

  /** Writes an element's children between marks. False if they turned out to hold blocks. */
  #wrap(element: Element, mark: (text: string) => string) {
    const paragraph = this.#paragraph;
    const start = paragraph.length;
    this.write(element.children);
    if (this.#paragraph !== paragraph) return false;
    const text = paragraph.splice(start).join('');
    const core = text.trim();
    paragraph.push(core ? text.replace(core, () => mark(core)) : text);
    return true;
  }

  #address(reference?: string) {
    if (!reference || reference.startsWith('#')) return undefined;
    const url = URL.parse(reference, this.base ?? 'https://relative.invalid');
    if (!url || !/^(?:https?|mailto|tel|ftp):$/.test(url.protocol)) return undefined;
    const address = this.base ? url.href : reference.trim();
    return address.replace(/[ ()<>|\t\n]/g, (sign) => `%${Buffer.from(sign).toString('hex')}`);
  }
}

function item(marker: string, blocks: string[]) {
  const text = blocks.join('\n').replace(/\n(?=.)/g, `\n${' '.repeat(marker.length)}`);
  return text && marker + text;
}
