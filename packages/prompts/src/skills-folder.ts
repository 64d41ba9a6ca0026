import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { type SkillDefinition, messageOf } from '@plugdeck/core';
import { parseSkill } from './skill-file.ts';
import { findSkills, listFiles } from './skill-tree.ts';

// Files are served from memory, so that they always match their digests.
const MAX_BYTES = 256 * 1024 * 1024;
const MAX_SKILLS = 5000;

/** What is known of one skill. A broken one keeps its last good version. */
export interface SkillState {
  path: string;
  stamp?: string;
  bytes: number;
  skill?: SkillDefinition;
  /** Its links that lead out of it. */
  leftOut: string[];
  problem?: string;
}

/** A folder with skills somewhere in it. */
export class SkillsFolder {
  skills = new Map<string, SkillState>();
  /** Why the last scan could not list the folder. Its skills stay as they were. */
  problem?: string;
  /** What the last search for skills had to pass over. */
  skipped: string[] = [];
  readonly path: string;

  constructor(path: string) {
    this.path = path;
  }

  /** Reads the skills that changed since the last scan. */
  async scan(): Promise<void> {
    try {
      const { skills: paths, problems } = findSkills(this.path);
      if (paths.length === 0)
        problems.push(`${this.path} has no SKILL.md, outside folders whose names start with ".".`);
      if (paths.length > MAX_SKILLS)
        problems.push(`Only the first ${MAX_SKILLS} skills in ${this.path} are served.`);
      const skills = new Map<string, SkillState>();
      let room = MAX_BYTES;
      for (const path of paths.slice(0, MAX_SKILLS)) {
        const state = await this.#read(path, room);
        room -= state.bytes;
        skills.set(path, state);
        // Blocking reads of small files are several times faster; requests get a turn in between.
        await nextTurn();
      }
      [this.skills, this.skipped, this.problem] = [skills, problems, undefined];
    } catch (error) {
      this.problem = `Cannot read the skills folder ${this.path}: ${messageOf(error)}`;
    }
  }

  async #read(path: string, room: number): Promise<SkillState> {
    const before = this.skills.get(path);
    try {
      const { files, bytes, leftOut: links } = listFiles(path);
      if (bytes > room) throw new Error(`the skills in ${this.path} are over 256 MB.`);
      const leftOut = links.map((link) => join(path, link));
      const stamp = [...files]
        .map(([name, { stats }]) => [name, stats.ino, stats.size, stats.mtimeMs, stats.ctimeMs])
        .join();
      if (before?.stamp === stamp) return { ...before, leftOut };
      const contents = [...files].map(([name, { real }]) => [name, readFileSync(real)]);
      const skill = await parseSkill(basename(path), Object.fromEntries(contents));
      const problem =
        skill.problem &&
        `The skill ${path} is served only as a prompt and as resources, since clients would refuse it: ${skill.problem}.`;
      return { path, stamp, bytes, skill, leftOut, problem };
    } catch (error) {
      const outcome = before?.skill ? 'keeps its last good version' : 'is not served';
      const problem = `The skill ${path} ${outcome}: ${messageOf(error)}`;
      return { path, bytes: before?.bytes ?? 0, skill: before?.skill, leftOut: [], problem };
    }
  }
}
