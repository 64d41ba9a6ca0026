import { type Element, type ParentNode, isTag, isText } from 'domhandler';
import { textContent } from 'domutils';
import { holdsData } from './tables.ts';
import { type MeasureOf, PROSE_CHARACTERS, isLink, lengthOf, weightOf } from './text-measure.ts';

const CONTAINER = /^(?:html|body|div|main|article|section|form|center|font|table|tbody|tr|td)$/;
const HOLDS_MENU = /^(?:div|p|ul|ol|dl|table|td|center|form|section|header)$/;
// A page with less text than this is there for its links.
const MIN_TEXT = 300;
// A text shorter than this may only be the preface to the links after it.
const MIN_TEXT_BEFORE_LINKS = 1000;

/** The elements from `root` down to the smallest container of most of its prose. */
function pathToProse(root: ParentNode, measureOf: MeasureOf) {
  const kindOf = ({ name, attribs }: Element) => (name === 'section' ? name : attribs.class);
  const holdsProse = (element: Element, _: number, siblings: Element[]) =>
    CONTAINER.test(element.name) &&
    measureOf(element).prose > measureOf(root).prose * 0.7 &&
    // One of several chapters is not the whole text, however long it is.
    !(
      kindOf(element) &&
      siblings.some(
        (other) =>
          other !== element && kindOf(other) === kindOf(element) && measureOf(other).titles,
      )
    );
  const path: ParentNode[] = [root];
  for (let node = root.children.filter(isTag).find(holdsProse); node;) {
    path.push(node);
    node = node.children.filter(isTag).find(holdsProse);
  }
  // Nor is a table, unless one of its cells holds the text.
  return path.slice(
    0,
    path.findLastIndex((node) => !isTag(node) || !/^(?:table|tbody|tr)$/.test(node.name)) + 1,
  );
}

/**
 * The menus that no markup declares: blocks of links with no sentence in them, before the text or
 * outside its container. Links stay when a colon introduces them, or a title close to the text.
 */
export function findMenus(root: ParentNode, measureOf: MeasureOf): Element[] {
  const path = pathToProse(root, measureOf);
  const container = path.at(-1) ?? root;
  const { plain: text, titles: ownTitles } = measureOf(container);
  // Within what the markup declares to be content, only menus above the text are looked for.
  const keepsRest = isTag(root) || text < MIN_TEXT_BEFORE_LINKS;
  const menus: Element[] = [];
  let begun = false;
  let introduced = false;

  const read = (data: string, inContainer: boolean, inTitle: boolean) => {
    if (lengthOf(data) === 0) return;
    introduced = inTitle || /[:：]$/.test(data.trimEnd());
    begun ||= inContainer && (inTitle || lengthOf(data) >= PROSE_CHARACTERS);
  };
  const isMenu = (element: Element) => {
    const { plain, prose, linked, links, titles } = measureOf(element);
    return (
      HOLDS_MENU.test(element.name) && links >= 3 && prose + titles === 0 && linked > plain * 2
    );
  };
  const isData = (element: Element) =>
    element.name === 'pre' ||
    (element.name === 'table' && !path.includes(element) && holdsData(element));

  /** `near` is the container or its parent, if `parent` lies within one of them. */
  const visit = (parent: ParentNode, near: ParentNode | undefined, inTitle: boolean) => {
    if (path.includes(parent, -2)) near = parent;
    for (const child of parent.children) {
      if (isText(child)) read(child.data, near === container, inTitle);
      // A title that links to itself is still a title.
      else if (inTitle && isTag(child) && child.attribs.href?.startsWith('#'))
        read(textContent(child), near === container, true);
      if (!isTag(child) || isLink(child) || !weightOf(measureOf(child))) continue;
      const isNear = near === container || (begun ? near !== undefined : ownTitles === 0);
      const isContent = begun && (near === container || keepsRest);
      if (isData(child)) begun ||= near === container && measureOf(child).plain >= PROSE_CHARACTERS;
      else if (isContent || !isMenu(child)) {
        const title = parent === near ? /^h[1-6]$/ : isNear ? /^h[12]$/ : /^h1$/;
        visit(child, near, inTitle || title.test(child.name));
        // A title in another cell, or above a text that has its own, is the site's.
        if (!begun && (child.name === 'td' || (ownTitles > 0 && CONTAINER.test(child.name))))
          introduced = false;
      } else if (!introduced && !/\btoc\b/i.test(child.attribs.class ?? '')) menus.push(child);
    }
  };
  visit(root, undefined, false);

  const linked = menus.reduce((sum, menu) => sum + measureOf(menu).linked, 0);
  return text >= Math.max(MIN_TEXT, linked / 4) ? menus : [];
}
