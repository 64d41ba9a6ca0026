import { readFile } from 'node:fs/promises';
import { type Entry, publicName } from '../catalog/entry.ts';
import { compileResource } from '../catalog/resource.ts';
import { VIEW_TYPE } from './apps.ts';

/** The resource that serves a tool's `view`, if it has one. No list shows it. */
export function compileView(tool: Entry): Entry | undefined {
  if (tool.kind !== 'tool' || !tool.view || !tool.viewUri) return undefined;
  const { name, owner, view: page, viewUri: uri } = tool;
  const load = async () => {
    const { withRuntime } = await import('./runtime.ts');
    const html = typeof page === 'string' ? page : await readFile(page, 'utf8');
    const prefix = publicName(owner, '');
    return withRuntime(html, { prefix, tool: name.slice(prefix.length) });
  };
  return { ...compileResource({ name, uri, mimeType: VIEW_TYPE, load }, owner), hidden: true };
}
