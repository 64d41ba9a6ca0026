import { type Stats, existsSync, readdirSync, realpathSync, statSync } from 'node:fs';
import { isAbsolute, join, relative, sep } from 'node:path';
import { messageOf } from '@plugdeck/core';

/** The protocol's limits for one skill. */
const MAX_FILES = 512;
const MAX_BYTES = 16 * 1024 * 1024;
const MAX_FOLDERS = 10_000;

// How many levels below a configured folder a skill may lie.
const MAX_DEPTH = 8;

/** Whether a relative path holds a name that is never read, or leads out of its folder. */
export const isHidden = (path: string) =>
  isAbsolute(path) ||
  path.split(sep).some((name) => /^(?:\.|node_modules$|__pycache__$)/.test(name));

const entriesOf = (folder: string) =>
  readdirSync(folder, { withFileTypes: true })
    .filter(({ name }) => !isHidden(name))
    .sort((a, b) => (a.name < b.name ? -1 : 1));

/**
 * The folders that hold a `SKILL.md`, nearest first. Outside a skill, links to folders are followed,
 * as skills are often installed that way. Throws only if `root` itself cannot be read.
 */
export function findSkills(root: string) {
  const [skills, problems]: [string[], string[]] = [[], []];
  const seen = new Set<string>();
  const queue = [{ folder: root, depth: 0, inSkill: false }];
  for (const { folder, depth, inSkill } of queue) {
    if (seen.size === MAX_FOLDERS) {
      problems.push(`Only the first ${MAX_FOLDERS} folders in ${root} are searched for skills.`);
      break;
    }
    try {
      const real = realpathSync.native(folder);
      if (seen.has(real) || (depth > 0 && !statSync(real).isDirectory())) continue;
      seen.add(real);
      const entries = entriesOf(folder);
      const isSkill = entries.some(({ name }) => name === 'SKILL.md');
      if (isSkill) skills.push(folder);
      const inside = inSkill || isSkill;
      for (const entry of entries) {
        const path = join(folder, entry.name);
        if (!inside && /^skill\.md$/i.test(entry.name))
          problems.push(`The skill ${folder} is not served: rename ${entry.name} to SKILL.md.`);
        if (depth < MAX_DEPTH && (entry.isDirectory() || (entry.isSymbolicLink() && !inside)))
          queue.push({ folder: path, depth: depth + 1, inSkill: inside });
      }
    } catch (error) {
      if (depth === 0) throw error;
      problems.push(`Cannot look for skills in ${folder}: ${messageOf(error)}`);
    }
  }
  return { skills, problems };
}

/** The files of the skill in `folder` by their path in it, and the links that were not followed. */
export function listFiles(folder: string) {
  const root = realpathSync.native(folder);
  const files = new Map<string, { real: string; stats: Stats }>();
  const leftOut: string[] = [];
  let [bytes, folders] = [0, 0];

  function follow(link: string, above: string[]) {
    if (!existsSync(link)) return undefined;
    const real = realpathSync.native(link);
    return isHidden(relative(root, real)) || above.includes(real) ? undefined : real;
  }

  function visit(directory: string, prefix: string, above: string[]) {
    if (++folders > MAX_FOLDERS) throw new Error(`it has over ${MAX_FOLDERS} folders.`);
    for (const entry of entriesOf(directory)) {
      const [path, place] = [prefix + entry.name, join(directory, entry.name)];
      const real = entry.isSymbolicLink() ? follow(place, above) : place;
      if (!real) {
        leftOut.push(path);
        continue;
      }
      const stats = statSync(real);
      if (stats.isDirectory()) visit(real, `${path}/`, [...above, real]);
      if (!stats.isFile()) continue;
      if (files.set(path, { real, stats }).size > MAX_FILES)
        throw new Error(`it has over ${MAX_FILES} files.`);
      if ((bytes += stats.size) > MAX_BYTES) throw new Error('it is over 16 MB.');
    }
  }

  visit(root, '', [root]);
  return { files, bytes, leftOut };
}
