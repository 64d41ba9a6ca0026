import { type Element, type ParentNode, isTag } from 'domhandler';
import { existsOne, findAll, prependChild } from 'domutils';
import { findMenus } from './menus.ts';
import { type Measure, type MeasureOf, hidesItself, measure, weightOf } from './text-measure.ts';

const FURNITURE_TAG = /^(?:nav|dialog|noscript)$/;
const FURNITURE_ROLE = /^(?:navigation|banner|contentinfo|complementary|search|dialog|menu)$/;
const FURNITURE_NAME =
  /(?:^| )(?:(?:site|page|main|global)?[-_]?footer|nav(?:header|footer)|advert(?:isement)?|(?:cookie|consent)[-_]?(?:banner|notice|bar)|skip[-_]?link|headerlink|mw-editsection)(?: |$)/i;
// A restaurant has a menu and a book has sidebars, so these count only on a block of links.
const MENU_NAME =
  /(?:nav|navbar|navigation|menu|sidebar|footer|masthead|breadcrumb|toolbar|pagination|share|sharing|social|related|promo|newsletter|(?<![a-z])ad)s?(?![a-z])/i;
const CONTENT_NAME = /(?:^| )(?:main|(?:main|page|post|entry|article)?[-_]?content)(?: |$)/i;
const REMARK_NAME = /note|warning|admonition|callout/i;
// What one click shows, and `S:1`, where React streams the content that a script moves into place.
const FOLDED =
  /until-found|(?<![a-z])tabs?(?![a-z])|tabpanel|accordion|collaps|answer|faq|spoiler|callout|(?:foot|side)note| fn[a-z]?[-:\d]| S:\w/i;

const namesOf = ({ attribs }: Element) => `${attribs.class ?? ''} ${attribs.id ?? ''}`;

function isHidden(element: Element) {
  if (!hidesItself(element)) return false;
  const { hidden, role } = element.attribs;
  return !FOLDED.test(`${hidden} ${role} ${namesOf(element)}`);
}

function isFurniture(
  element: Element,
  inArticle: boolean,
  { plain, prose, linked, links, titles }: Measure,
  page: Measure,
) {
  const { name, attribs } = element;
  if (FURNITURE_TAG.test(name) || FURNITURE_ROLE.test(attribs.role ?? '')) return true;
  // Within the content, these hold its title, warnings and footnotes.
  if (name === 'aside' || name === 'footer')
    return !inArticle && !REMARK_NAME.test(`${attribs.role} ${namesOf(element)}`);
  if (name === 'header') return !inArticle && prose + titles === 0;
  // Documentation names a section after its subject, which may well be "footer".
  if (/^(?:h\d|section|code|span|t[dhr]|d[dt])$/.test(name)) return false;
  const names = namesOf(element);
  if (/(?:^| )section /.test(names)) return false;
  if (/(?:^| )nav(?:bar|igation)?(?: |$)/i.test(names) && prose === 0) return true;
  // A wrapper such as "with-sidebar" holds the text as well as the links.
  const isLinks = links > 1 && linked > plain && prose <= page.prose / 3;
  return FURNITURE_NAME.test(names) || (isLinks && MENU_NAME.test(names));
}

/** What the markup declares to be hidden or around the content. */
function findFurniture(root: ParentNode, measureOf: MeasureOf) {
  const furniture = new Set<Element>();
  const visit = (parent: ParentNode, inArticle: boolean) => {
    for (const child of parent.children) {
      if (!isTag(child)) continue;
      const unwanted =
        isHidden(child) || isFurniture(child, inArticle, measureOf(child), measureOf(root));
      // What holds most of the text is the content, whatever it is called.
      if (unwanted && weightOf(measureOf(child)) <= weightOf(measureOf(root)) * 0.6) {
        furniture.add(child);
      } else if (child.name !== 'pre')
        visit(child, inArticle || /^(?:article|section|blockquote|figure)$/.test(child.name));
    }
  };
  visit(root, isTag(root));
  return furniture;
}

/** The element that the markup declares to be the content, if its share of the text bears that out. */
function findDeclared(document: ParentNode, measureOf: MeasureOf) {
  const weigh = (node: ParentNode) => weightOf(measureOf(node));
  const only = (test: (element: Element) => boolean, share: number) => {
    const found = findAll((element) => weigh(element) > 0 && test(element), document.children);
    const [heaviest] = found.sort((a, b) => weigh(b) - weigh(a));
    if (!heaviest || weigh(heaviest) <= weigh(document) * share) return undefined;
    // Several of a kind are the posts of a thread, and the longest is not the whole of it.
    const within = new Set([heaviest, ...findAll(test, heaviest.children)]);
    return found.every((each) => within.has(each) || !measureOf(each).prose) ? heaviest : undefined;
  };
  return (
    only(({ name, attribs }) => name === 'main' || attribs.role === 'main', 0.2) ??
    only(({ name }) => name === 'article', 0.7) ??
    only((element) => CONTENT_NAME.test(namesOf(element)), 0.7)
  );
}

/** The content, with the title and opening sentences that a layout has put above it. */
function withLead(content: Element, document: ParentNode, measureOf: MeasureOf) {
  const isTitle = ({ name }: Element) => name === 'h1';
  const marks = findAll((element) => element === content || isTitle(element), document);
  const title = marks[marks.indexOf(content) - 1];
  if (!title || existsOne(isTitle, content)) return content;
  let lead = title.parent;
  while (lead && measureOf(lead).prose === measureOf(title).prose) lead = lead.parent;
  if (!lead || !isTag(lead)) return content;
  if (!existsOne((element) => element === content, lead)) prependChild(content, lead);
  else if (lead.name === 'article') return lead;
  return content;
}

/**
 * Empties what is not a page's content, and returns the element that holds the rest. No sentence
 * goes for how it looks: a stray menu costs a few tokens, a lost paragraph makes the answer wrong.
 */
export function keepMainContent(document: ParentNode): { root: ParentNode; notes: string[] } {
  const whole = measure(document);
  const declared = findDeclared(document, whole);
  const root = declared ? withLead(declared, document, whole) : document;
  const furniture = findFurniture(root, whole);
  const rest = measure(root, furniture);
  if (weightOf(rest(root)) < weightOf(whole(document)) * 0.1) return { root: document, notes: [] };

  const menus = findMenus(root, rest);
  for (const element of [...furniture, ...menus]) {
    // No longer a cell, so that those after it move up to its column, as in a browser.
    const takesNoRoom = isHidden(element) && !element.attribs.style?.includes('visibility');
    if (takesNoRoom && /^t[dh]$/.test(element.name)) element.name = 'template';
    // It stays, to keep the words around it apart.
    element.children = [];
    delete element.attribs.alt;
  }
  const links = menus.reduce((sum, menu) => sum + rest(menu).links, 0);
  return { root, notes: links ? [`${links} links that look like menus were left out.`] : [] };
}
