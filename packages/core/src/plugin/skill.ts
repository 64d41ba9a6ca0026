import { hash } from 'node:crypto';
import type { skillEntry } from '@modelcontextprotocol/server/ext/skills';

/** A skill as `skills/list` gives it: its front matter, and the digest of each file. */
export type SkillManifest = Awaited<ReturnType<typeof skillEntry>>;

/** Instructions for a model, with the files that they refer to. Make one with `readSkill`. */
export interface SkillDefinition {
  name: string;
  description?: string;
  /** The folders before its name in `skill://<prefix…>/<name>/SKILL.md`. */
  prefix?: readonly string[];
  /** The name of the prompt that gives it to clients without skills. Default: `name`. */
  prompt?: string;
  /** By path within the skill, with `/` between folders. */
  files: ReadonlyMap<string, { bytes: Buffer; digest: string }>;
  /** Absent when there is a `problem`. */
  frontmatter?: SkillManifest['frontmatter'];
  /**
   * How it breaks the Agent Skills format. Clients refuse a whole `skills/list` for one such skill,
   * so it is served only as a prompt and as resources.
   */
  problem?: string;
}

/** Digests raw bytes as a skill's manifest does. */
export const skillDigest = (bytes: Uint8Array | string) => `sha256:${hash('sha256', bytes)}`;

/** Prepares a skill for `deck.addSkill`. `files` holds `SKILL.md`, whose front matter has this name. */
export async function readSkill(
  name: string,
  files: Record<string, string | Uint8Array>,
): Promise<SkillDefinition> {
  const instructions = files['SKILL.md'];
  if (instructions === undefined) throw new Error(`The skill "${name}" needs a file SKILL.md.`);
  const digested = Object.entries(files).map(([path, content]) => {
    if (path.split('/').some((part) => /^\.{0,2}$/.test(part)))
      throw new Error(`The skill "${name}" has "${path}", which is no path within it.`);
    const bytes = Buffer.isBuffer(content) ? content : Buffer.from(content);
    return [path, { bytes, digest: skillDigest(bytes) }] as const;
  });
  const skill = { name, files: new Map(digested) };
  // Clients check the front matter with this same reader, so what passes here passes there.
  const { skillEntry, SkillCatalogError } = await import('@modelcontextprotocol/server/ext/skills');
  try {
    const { frontmatter } = await skillEntry(name, { 'SKILL.md': instructions });
    return { ...skill, frontmatter, description: frontmatter.description };
  } catch (error) {
    if (!(error instanceof SkillCatalogError)) throw error;
    return { ...skill, problem: error.problems.map(({ message }) => message).join('; ') };
  }
}
