import { escapeMarkdown } from '@plugdeck/core';
import { type ChildNode, type Element, isTag, isText } from 'domhandler';
import { existsOne, findAll, textContent } from 'domutils';
import { codeBlock, codeOf, isPreformatted } from './code-blocks.ts';
import { codeSpan, pairOf, spellMarks } from './emphasis.ts';
import { markersOf } from './list-markers.ts';
import { isNotText } from './text-measure.ts';
import { holdsData, tableOf } from './tables.ts';

const BLOCK =
  /^(?:p|div|main|article|section|header|footer|nav|aside|form|fieldset|legend|figure|figcaption|details|summary|address|center|caption|table|t[rdh]|d[ldt]|hr)$/;
const MARKS = new Map(
  Object.entries({
    'b strong': pairOf('**'),
    'i em': pairOf('*'),
    's del strike': pairOf('~~'),
    sub: ['<sub>', '</sub>'],
    sup: ['<sup>', '</sup>'],
    rt: ['(', ')'],
    q: ['“', '”'],
    button: [' ', ' '],
  }).flatMap(([tags, marks]) => tags.split(' ').map((tag) => [tag, marks] as const)),
);
// A bare symbol that points into the same page is a heading's permalink.
const PERMALINK = /^\s*[#¶§\u200b]\s*$/;

const inline = (text: string) => escapeMarkdown(text.replace(/\s+/g, ' '));

const shows = (element: Element) => element.name === 'svg' || !isNotText(element);

/** The words in a drawn chart or diagram. An icon or a logo has one at most. */
function labelsOf(drawing: Element) {
  const holders = findAll(({ name }) => name === 'text' || name === 'foreignObject', drawing);
  const labels = holders.map((holder) => inline(textContent(holder)).trim()).filter(Boolean);
  return labels.length > 1 ? `[Labels in a drawing: ${labels.join('; ')}]` : '';
}

/** The date that "2 days ago" or "May 16" stands for. */
function dateAfter(time: Element) {
  const [date] = /^\d{4}-\d\d-\d\d/.exec(time.attribs.datetime ?? '') ?? [];
  return date && !/\d{4}/.test(textContent(time)) ? ` (${date})` : '';
}

/** HTML nodes as Markdown blocks. Links are resolved against `base`, or stay as written. */
export function blocksOf(nodes: ChildNode[], base?: string): string[] {
  const writer = new Writer(base);
  writer.write(nodes);
  return writer.endParagraph();
}

class Writer {
  readonly #blocks: string[] = [];
  readonly #emphases = new Set<string>();
  #paragraph: string[] = [];
  private readonly base?: string;

  constructor(base?: string) {
    this.base = base;
  }

  write(nodes: ChildNode[]) {
    for (const child of nodes) {
      if (isText(child)) this.#paragraph.push(inline(child.data));
      else if (isTag(child) && shows(child)) this.#element(child);
    }
  }

  endParagraph() {
    const text = spellMarks(this.#paragraph.join(''))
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
    const marks = MARKS.get(element.attribs.style?.includes('line-through') ? 's' : name);
    if (block !== undefined) this.endParagraph().push(...(block ? [block] : []));
    else if (atom !== undefined) this.#paragraph.push(atom);
    else if (name === 'a') this.#link(element);
    else {
      const isBlock = BLOCK.test(name);
      if (isBlock) this.endParagraph();
      if (marks) this.#mark(element, marks);
      else this.write(element.children);
      if (isBlock) this.endParagraph();
      else if (name.endsWith('time')) this.#paragraph.push(dateAfter(element));
    }
  }

  /** An element that Markdown has a block for. */
  #block(element: Element): string | undefined {
    const { name, children } = element;
    const within = (nodes: ChildNode[]) => blocksOf(nodes, this.base);
    if (isPreformatted(element)) return codeBlock(element);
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

  #list(list: Element) {
    const lines: string[] = [];
    const markers = markersOf(list);
    for (const child of list.children) {
      if (isText(child)) lines.push(inline(child.data).trim());
      else if (isTag(child) && shows(child)) {
        const writer = new Writer(this.base);
        if (child.name === 'li') writer.write(child.children);
        else writer.#element(child);
        lines.push(item(markers.get(child) ?? '  ', writer.endParagraph()));
      }
    }
    return lines.filter(Boolean).join('\n');
  }

  /** An element within a line whose children are not written one by one. */
  #atom(element: Element): string | undefined {
    const { name, attribs } = element;
    if (name === 'br') return '\n';
    if (name === 'code' && !existsOne((child) => child.name === 'pre', element.children)) {
      return codeSpan(codeOf(element));
    }
    if (name === 'img') {
      const alt = inline(attribs.alt ?? '').trim();
      const source = this.#address(attribs['data-src'] ?? attribs.src);
      return alt && source ? `![${alt}](${source})` : alt;
    }
    // A box that cannot be clicked states a fact, as in a list of tasks.
    if (attribs.type === 'checkbox' && 'disabled' in attribs) {
      return 'checked' in attribs ? '[x] ' : '[ ] ';
    }
    if (name === 'svg') return labelsOf(element);
    return name === 'math' ? textContent(element) : undefined;
  }

  #mark(element: Element, marks: string[]) {
    const [opening = ''] = marks;
    // Bold within bold is just bold, while a power of a power is not.
    if (this.#emphases.has(opening)) return this.write(element.children);
    if (!/^(?:su[bp]|q|rt|button)$/.test(element.name)) this.#emphases.add(opening);
    this.#wrap(element, (text) => marks.join(text));
    this.#emphases.delete(opening);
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
