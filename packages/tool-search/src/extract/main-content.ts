import { type Element, type ParentNode, isTag, isText } from 'domhandler';

const words = (list: string) => new Set(list.split(' '));

const NOT_TEXT = words(
  'script style template title meta link svg canvas iframe object embed select datalist rp annotation-xml',
);
const FURNITURE_TAGS = words('nav aside footer dialog noscript');
const FURNITURE_ROLES = words('navigation banner contentinfo complementary search dialog menu');
const FURNITURE_NAME =
  /^(?:(?:site|page|main|top|global)[-_]?)?(?:nav|navbar|navigation|menu|sidebar|footer|masthead|breadcrumbs?|ads?|advert(?:isement)?|(?:cookie|consent)[-_]?(?:banner|notice|bar)|(?:social[-_]?)?share(?:[-_]?buttons)?|newsletter|related[-_]?(?:posts|articles)|skip[-_]?link|headerlink|mw-editsection|navbox)$/i;
const CONTENT_NAME = /^(?:main|(?:main|page|post|entry|article)?[-_]?content)$/i;
const HIDING_STYLE = /(?:^|;)\s*(?:display\s*:\s*none|visibility\s*:\s*hidden)/i;

const namesOf = ({ attribs }: Element) => `${attribs.id ?? ''} ${attribs.class ?? ''}`.split(/\s+/);

/** Whether an element holds code or data, and nothing that a person reads. */
export const isNotText = (element: Element) => NOT_TEXT.has(element.name);

function isHidden({ attribs }: Element) {
  // A closed tab or a folded section is content that one click shows.
  if (attribs.role === 'tabpanel' || attribs.hidden === 'until-found') return false;
  return 'hidden' in attribs || HIDING_STYLE.test(attribs.style ?? '');
}

function isFurniture(element: Element, inArticle: boolean) {
  const { name, attribs } = element;
  // Within the content, these hold its title, warnings and footnotes.
  if (['header', 'aside', 'footer'].includes(name)) return !inArticle;
  if (FURNITURE_TAGS.has(name) || FURNITURE_ROLES.has(attribs.role ?? '')) return true;
  // Documentation names a section after its subject, which may well be "navigation".
  if (/^(?:h\d|section|code|span|t[dhr]|d[dt])$/.test(name)) return false;
  return namesOf(element).some((word) => FURNITURE_NAME.test(word));
}

/** The characters under each element that are not link text, which menus are made of. */
function weigh(root: ParentNode) {
  const weights = new Map<ParentNode, number>();
  const visit = (parent: ParentNode, linked: boolean): number => {
    let weight = 0;
    for (const child of parent.children) {
      if (isText(child)) weight += child.data.trim().length * (linked ? 0.1 : 1);
      else if (isTag(child) && !isNotText(child)) {
        weight += visit(child, linked || child.name === 'a');
      }
    }
    weights.set(parent, weight);
    return weight;
  };
  visit(root, false);
  return weights;
}

/**
 * Finds the element that holds a page's content, and the parts of it to leave out. It goes by what
 * the markup declares, never by how a paragraph looks: a stray menu costs a reader a few tokens,
 * while a dropped paragraph makes the answer wrong.
 */
export function findMainContent(document: ParentNode) {
  const weights = weigh(document);
  const weightOf = (node: ParentNode) => weights.get(node) ?? 0;
  const elements = [...weights.keys()].filter((node) => isTag(node));
  const heaviest = (test: (element: Element) => boolean, share: number) =>
    elements
      .filter((element) => weightOf(element) > weightOf(document) * share && test(element))
      .sort((a, b) => weightOf(b) - weightOf(a))[0];
  const root =
    heaviest(({ name, attribs }) => name === 'main' || attribs.role === 'main', 0.2) ??
    heaviest(({ name }) => name === 'article', 0.7) ??
    heaviest((element) => namesOf(element).some((word) => CONTENT_NAME.test(word)), 0.7) ??
    document;

  const omitted = new Set<Element>();
  let omittedWeight = 0;
  const visit = (parent: ParentNode, inArticle: boolean) => {
    for (const child of parent.children) {
      if (!isTag(child) || child.name === 'pre') continue;
      const unwanted = isHidden(child) || isFurniture(child, inArticle);
      // What holds most of the text is the content, whatever it is called.
      if (unwanted && weightOf(child) <= weightOf(root) * 0.6) {
        omitted.add(child);
        omittedWeight += weightOf(child);
      } else visit(child, inArticle || child.name === 'article' || child.name === 'section');
    }
  };
  visit(root, root !== document);
  const keepsAlmostNothing = weightOf(root) - omittedWeight < weightOf(document) * 0.1;
  return keepsAlmostNothing ? undefined : { root, omitted };
}
