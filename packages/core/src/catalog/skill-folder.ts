import { unescape } from 'node:querystring';
import type { Resource } from '@modelcontextprotocol/server';
import { getMimeType } from 'hono/utils/mime';
import type { SkillManifest } from '../plugin/skill.ts';
import { decodings } from './patterns.ts';

/** The key of the skills extension in a server's capabilities. */
export const SKILLS = 'io.modelcontextprotocol/skills';

/** The folder of the skill whose `SKILL.md` is at `uri`, with a `/` at its end. */
export const skillRoot = (uri: string) => uri.slice(0, uri.lastIndexOf('/') + 1);

/** The folders that `uri` lies in, innermost first, each with a `/` at its end. */
export const foldersOf = (uri: string): string[] =>
  [...uri.slice(0, 2048).matchAll(/(?<![:/])\//g)]
    .map(({ index }) => uri.slice(0, index + 1))
    .reverse();

/** The media type that a file's name suggests. */
export function mediaTypeOf(name: string): string | undefined {
  if (/\.md$/i.test(name)) return 'text/markdown';
  // The table takes TypeScript for an MPEG stream.
  return name.endsWith('.ts') ? 'text/typescript' : getMimeType(name)?.split(';')[0];
}

/** The addresses of one skill's files. Nothing else in its folder can be read. */
export class SkillFolder<File extends { uri: string; size: number } = SkillFile> {
  readonly root: string;
  /** Its server makes its files on demand, and lists none. */
  readonly dynamic: boolean;
  readonly #files: Map<string, File>;

  constructor(uri: string, files: readonly File[] | 'dynamic') {
    this.root = skillRoot(uri);
    this.dynamic = files === 'dynamic';
    this.#files = new Map(files === 'dynamic' ? [] : files.map((one) => [unescape(one.uri), one]));
  }

  get uris(): string[] {
    return [...this.#files.values()].map(({ uri }) => uri);
  }

  /** The file at `uri`, however that is escaped. */
  file(uri: string): File | undefined {
    return this.#files.get(unescape(uri));
  }

  has(uri: string): boolean {
    if (!this.dynamic) return this.file(uri) !== undefined;
    const mayClimb = (form: string) => /[/\\]\.\.|[\t\r\n]/.test(form);
    return uri.startsWith(this.root) && decodings(uri)?.some(mayClimb) === false;
  }

  /** The files and folders directly in the folder `uri`. None if it is no folder. */
  children(uri: string): Resource[] {
    const folder = unescape(`${uri}/`);
    const depth = folder.split('/').length;
    const children = new Map<string, Resource>();
    for (const [path, file] of this.#files) {
      if (!path.startsWith(folder)) continue;
      const [name = '', ...below] = path.slice(folder.length).split('/');
      const about =
        below.length > 0
          ? { mimeType: 'inode/directory' }
          : { mimeType: mediaTypeOf(name), size: file.size };
      children.set(name, { uri: file.uri.split('/', depth).join('/'), name, ...about });
    }
    return [...children.values()];
  }
}

type SkillFile = Exclude<SkillManifest['resources'], 'dynamic'>[number];
