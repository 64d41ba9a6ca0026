import { ToolError } from '@plugdeck/core/worker';
import { type Document, type Element, isTag } from 'domhandler';
import { existsOne, findAll, findOne, textContent } from 'domutils';
import { oneLine } from '../../one-line.ts';
import { tidy } from '../decode.ts';
import { flattenFormulas } from './formulas.ts';
import { treeOf } from './tree.ts';
import type { Extracted } from '../jobs.ts';
import { keepMainContent } from './main-content.ts';
import { blocksOf } from './markdown-writer.ts';

const MAX_CHARACTERS = 20_000_000;

/** HTML as Markdown: the main content of the page at `url`, or without one the whole of a file. */
export function readHtml(html: string, url?: string): Extracted {
  const tree = treeOf(html);
  flattenFormulas(tree);
  const find = (test: (element: Element) => boolean) => findOne(test, tree);

  const declaredBase = find(({ name }) => name === 'base')?.attribs.href ?? '';
  const base = url && (URL.parse(declaredBase, url)?.href ?? url);
  // An icon has a title of its own.
  const titleTag = find(
    ({ name, parent }) => name === 'title' && !(parent && isTag(parent) && parent.name === 'svg'),
  );
  const title = (titleTag && oneLine(textContent(titleTag), 200)) || undefined;
  const { root, notes } = url ? keepMainContent(tree) : { root: tree, notes: [] };
  const blocks = blocksOf(root.children, base);
  // Only the text of a file is searched, so its title has to be in there.
  if (!url && title && !blocks.includes(`# ${title}`)) blocks.unshift(`# ${title}`);
  if (blocks.reduce((sum, block) => sum + block.length, 0) > MAX_CHARACTERS) {
    throw new ToolError(`As Markdown it has over ${MAX_CHARACTERS} characters.`);
  }
  // Character references can spell control characters too.
  const text = tidy(blocks.join('\n\n'));

  const refresh = find(({ attribs }) => attribs['http-equiv']?.toLowerCase() === 'refresh');
  const target = /url\s*=\s*['"]?([^'"]{1,2000})/i.exec(refresh?.attribs.content ?? '')?.[1];
  const moved = target && URL.parse(target, base);
  if (moved) notes.push(`The page sends browsers on to ${moved.href}`);
  else if (text.length < Math.min(Math.max(html.length / 50, 200), 1000))
    notes.push(...whyLittleText(tree, base));
  return { title, text, notes };
}

function whyLittleText(tree: Document, base?: string) {
  const frames = findAll(({ name }) => name === 'frame' || name === 'iframe', tree)
    .map(({ attribs }) => (attribs.src && URL.parse(attribs.src, base)?.href) ?? '')
    .filter((address) => /^https?:.{0,500}$/.test(address));
  return [
    frames.length > 0 && `The page shows others in frames: ${frames.slice(0, 5).join(' ')}`,
    existsOne(({ name }) => name === 'script', tree) &&
      'The page may draw its content with JavaScript, which is not run.',
  ].filter((note) => note !== false);
}
