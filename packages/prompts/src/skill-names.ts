import { basename, relative, sep } from 'node:path';
import type { SkillDefinition } from '@plugdeck/core';
import type { SkillsFolder } from './skills-folder.ts';

/**
 * Gives each skill its address and its prompt's name. An address mirrors the skill's place in its
 * folder, so that it is stable and a link such as `../other/SKILL.md` works.
 */
export function nameSkills(folders: SkillsFolder[], promptNames: Iterable<string>) {
  const found = folders.flatMap((folder, index) =>
    [...folder.skills.values()].flatMap(({ path, skill }) => {
      const parts = relative(folder.path, path).split(sep).filter(Boolean);
      return skill ? [{ skill, parts, index, renamed: basename(path) !== skill.name }] : [];
    }),
  );
  // A copy such as `old-pdf` must not take the place of `pdf`.
  found.sort((a, b) => a.index - b.index || Number(a.renamed) - Number(b.renamed));

  const [addresses, prompts] = [new Set<string>(), new Set(promptNames)];
  return found.map(({ skill, parts, index, renamed }): SkillDefinition => {
    const parents = parts.slice(0, -1);
    const taken = addresses.has([...parents, skill.name].join('/'));
    const prefix = taken ? [String(index + 1), ...(renamed ? parts : parents)] : parents;
    addresses.add([...prefix, skill.name].join('/'));
    const name = skill.name.replace(/[^\p{L}\p{N}_.-]+/gu, '_');
    let prompt = name;
    for (let count = 2; prompts.has(prompt); count++) prompt = `${name}_${count}`;
    prompts.add(prompt);
    return { ...skill, prefix, prompt };
  });
}
