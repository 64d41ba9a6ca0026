import { isUtf8 } from 'node:buffer';
import { StartupError } from '../kernel/startup-error.ts';
import { text } from '../plugin/content.ts';
import type { SkillDefinition } from '../plugin/skill.ts';
import { type Entry, type Owner, publicName } from './entry.ts';
import { compilePrompt } from './prompt.ts';
import { compileResource } from './resource.ts';
import { SkillFolder, foldersOf, mediaTypeOf } from './skill-folder.ts';

const ARGUMENTS = [{ name: 'arguments', description: 'What to use it for', required: false }];

/** Compiles a skill: a resource, which also serves the files beside it, and a prompt. */
export function compileSkill(definition: SkillDefinition, owner: Owner): Entry[] {
  const { name, description, frontmatter, prefix = [], prompt = name } = definition;
  const instructions = definition.files?.get?.('SKILL.md')?.bytes;
  if (!instructions) throw new StartupError('addSkill takes `await readSkill(name, files)`.');
  const uriOf = (path: string) =>
    `skill://${[...prefix, name, ...path.split('/')].map(encodeURIComponent).join('/')}`;
  const uri = uriOf('SKILL.md');
  const files = [...definition.files].map(([path, { bytes, digest }]) => ({
    uri: uriOf(path),
    size: bytes.length,
    digest,
    bytes,
  }));
  const folder = new SkillFolder(uri, files);
  const resources = files.map(({ bytes: _bytes, ...listed }) => listed);
  const skill = { uri, uris: folder.uris, prompt: publicName(owner, prompt) };
  const others = skill.uris.filter((one) => one !== uri);

  function load(_variables: unknown, _call: unknown, target: string) {
    const bytes = folder.file(target)?.bytes;
    if (!bytes) return undefined;
    // Text that is valid UTF-8 encodes back to the same bytes, a byte order mark included.
    const content = isUtf8(bytes)
      ? { mimeType: mediaTypeOf(target) ?? 'text/plain', text: bytes.toString() }
      : { mimeType: mediaTypeOf(target), blob: bytes.toString('base64') };
    return { contents: [{ uri: target, ...content }] };
  }

  const render = (args: Record<string, unknown>) => {
    const request = typeof args.arguments === 'string' ? args.arguments.trim() : '';
    const parts = [
      instructions.toString(),
      others.length > 0 && `This skill's other files are MCP resources:\n${others.join('\n')}`,
      request && `ARGUMENTS: ${request}`,
    ];
    return parts.flatMap((part) => (part ? [text(part)] : []));
  };

  const listed = { uri, name, description, mimeType: 'text/markdown', size: instructions.length };
  const manifest = frontmatter && { uri, frontmatter, resources };
  // With no manifest to name its files, each is listed, so that a gateway in front can relay it.
  // A skill within this one lists its own.
  const isOwn = (file: string) =>
    foldersOf(file).find((one) => folder.file(`${one}SKILL.md`)) === folder.root;
  const loose = (manifest ? [] : others.filter(isOwn)).map((file) => ({
    ...compileResource({ uri: file, name: file.slice(folder.root.length), load }, owner),
    skill,
  }));
  return [
    ...loose,
    { ...compileResource({ ...listed, load }, owner), skill, folder, manifest },
    { ...compilePrompt({ name: prompt, description, arguments: ARGUMENTS, render }, owner), skill },
  ];
}
