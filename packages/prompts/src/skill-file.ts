import { isUtf8 } from 'node:buffer';
import { type SkillDefinition, readSkill } from '@plugdeck/core';
import * as z from 'zod';
import { parseYaml, splitFrontMatter } from './front-matter.ts';

const Head = z.object({ name: z.string().optional(), description: z.string().trim().min(1) });

// `description: Use when: …` is not YAML, but Claude Code reads it.
const BARE_DESCRIPTION = /^(description: +)(\w.*: .*)$/m;

/**
 * Reads a skill from its files. One that other programs would load but that breaks the format gets a
 * `problem`; one with no description to go by throws.
 */
export async function parseSkill(
  folderName: string,
  files: Record<string, Buffer>,
): Promise<SkillDefinition> {
  const bytes = files['SKILL.md'];
  if (!bytes) throw new Error('its SKILL.md is not a file within its folder.');
  if (!isUtf8(bytes) || bytes.includes(0)) throw new Error('save its SKILL.md as UTF-8.');
  const { yaml } = splitFrontMatter(bytes.toString().split(/\r\n?|\n/));
  const quoted = yaml.replace(BARE_DESCRIPTION, (_, key, value) => `${key}>-\n ${value}`);
  const head = Head.safeParse(parseYaml(quoted)).data;
  if (!head) throw new Error('its SKILL.md needs front matter with a "name" and a "description".');
  const name = head.name && /^[\w-]{1,64}$/.test(head.name) ? head.name : folderName;
  return { description: head.description, ...(await readSkill(name, files)) };
}
