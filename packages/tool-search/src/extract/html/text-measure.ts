import { type Element, type ParentNode, isTag, isText } from 'domhandler';

const NOT_TEXT =
  /^(?:script|style|template|title|meta|link|svg|canvas|iframe|noframes|noembed|object|embed|select|datalist|rp|annotation-xml)$/;
const HIDING_STYLE = /(?:^|;)\s*(?:display\s*:\s*none|visibility\s*:\s*hidden)/i;

/** A run of text this long is a sentence; a shorter one may be a label. */
export const PROSE_CHARACTERS = 40;

/** What lies under an element: characters of each kind, and counts. */
export interface Measure {
  plain: number;
  /** The part of `plain` that is in long runs. */
  prose: number;
  linked: number;
  /** How many links `linked` is made of. */
  links: number;
  titles: number;
}

/** Gives the measure of an element. */
export type MeasureOf = (node: ParentNode) => Measure;

const NOTHING: Measure = { plain: 0, prose: 0, linked: 0, links: 0, titles: 0 };

/** Whether an element holds code or data, and nothing that a person reads. */
export const isNotText = ({ name }: Element) => NOT_TEXT.test(name);

/** Whether an element's own attributes hide it. */
export const hidesItself = ({ attribs: { hidden, style = '' } }: Element) =>
  hidden !== undefined || HIDING_STYLE.test(style);

/** Whether an element is a link. An `<a>` without an address only names a place. */
export const isLink = ({ name, attribs }: Element) => name === 'a' && 'href' in attribs;

/** Whether an element is a heading of the page or of one of its main parts. */
const isTitle = ({ name }: Element) => name === 'h1' || name === 'h2';

/** The characters of a text that are not spaces or the bars and dots between links. */
export const lengthOf = (text: string) => text.replace(/[\s|·•»/[\]]+/g, '').length;

/** How much content there is. Menus are made of links, so their text counts for little. */
export const weightOf = ({ plain, linked }: Measure) => plain + linked / 10;

/** The measure of `root` and of each element under it, as if those in `omitted` were empty. */
export function measure(root: ParentNode, omitted?: ReadonlySet<Element>): MeasureOf {
  const measures = new Map<ParentNode, Measure>();
  const visit = (parent: ParentNode, inLink: boolean) => {
    const sum = { ...NOTHING };
    if (inLink && isTag(parent)) sum.linked = lengthOf(parent.attribs.alt ?? '');
    for (const child of parent.children) {
      if (isText(child)) {
        const length = lengthOf(child.data);
        sum[inLink ? 'linked' : 'plain'] += length;
        if (!inLink && length >= PROSE_CHARACTERS) sum.prose += length;
      } else if (isTag(child) && !isNotText(child) && !omitted?.has(child)) {
        const part = visit(child, inLink || isLink(child));
        sum.plain += part.plain;
        sum.prose += part.prose;
        sum.linked += part.linked;
        sum.links += part.links + Number(isLink(child));
        sum.titles += part.titles + Number(isTitle(child));
      }
    }
    measures.set(parent, sum);
    return sum;
  };
  visit(root, false);
  return (node) => measures.get(node) ?? NOTHING;
}
