import { relative } from 'node:path';
import { type Deck, ToolError, type WatchOptions, watchPath } from '@plugdeck/core';
import type { Folder } from './folder.ts';
import type { Prompt } from './prompt.ts';
import type { Served } from './served.ts';
import { nameSkills } from './skill-names.ts';
import { isHidden } from './skill-tree.ts';
import { SkillsFolder } from './skills-folder.ts';

const POLL_MS = 1000;
// A larger folder is polled less often, so that an idle server stays idle.
const FILES_PER_POLL = 100;

function collect(folders: Folder[]) {
  const owners = new Map<string, string>();
  const prompts: Prompt[] = [];
  const problems = folders.flatMap((folder) => folder.problem ?? []);
  for (const { path, prompt, problem } of folders.flatMap((folder) => folder.files)) {
    if (problem) problems.push(problem);
    if (!prompt) continue;
    const owner = owners.get(prompt.name);
    if (owner) {
      problems.push(`The prompt file ${path} is not served: ${owner} is "${prompt.name}" too.`);
      continue;
    }
    owners.set(prompt.name, path);
    prompts.push(prompt);
  }
  return { prompts, problems };
}

function skillProblems({ problem, skipped, skills }: SkillsFolder): string[] {
  const own = [...skills.values()].flatMap((state) => [
    state.problem,
    ...state.leftOut.map(
      (link) => `${link} is left out: it links to no file that its skill serves.`,
    ),
  ]);
  return [problem, ...skipped, ...own].filter((one) => one !== undefined);
}

function watched(folder: Folder | SkillsFolder): WatchOptions {
  if (!(folder instanceof SkillsFolder)) return { intervalMs: POLL_MS, depth: 0 };
  const leftOut = new Set(folder.skills.values().flatMap((state) => state.leftOut));
  const files = folder.skills
    .values()
    .reduce((sum, { skill }) => sum + (skill?.files.size ?? 0), 0);
  return {
    intervalMs: POLL_MS * Math.max(1, files / FILES_PER_POLL),
    ignored: (path) =>
      leftOut.has(path) || (path.startsWith(folder.path) && isHidden(relative(folder.path, path))),
  };
}

/** Serves the prompts and skills in these folders, and follows their changes until the server closes. */
export async function followFolders(
  deck: Deck,
  served: Served,
  settings: { folders: string[]; skills: string[] },
): Promise<void> {
  const resolved = (paths: string[]) => [...new Set(paths.map((path) => deck.resolvePath(path)))];
  const skillFolders = resolved(settings.skills).map((path) => new SkillsFolder(path));
  // Only prompt files need the template engine and the charset detector.
  const promptFolders = await Promise.all(
    resolved(settings.folders).map(async (path) => new (await import('./folder.ts')).Folder(path)),
  );
  const folders = [...promptFolders, ...skillFolders];
  let reported = new Set<string>();
  let closed = false;

  function publish() {
    if (closed) return;
    const { prompts, problems } = collect(promptFolders);
    const taken = [...served.builtIns, ...prompts].map(({ name }) => name);
    problems.push(...skillFolders.flatMap(skillProblems));
    problems.push(...served.update(prompts, nameSkills(skillFolders, taken)));
    for (const problem of problems) if (!reported.has(problem)) deck.log.warn(problem);
    reported = new Set(problems);
  }

  await Promise.all(folders.map((folder) => folder.scan()));
  const unread = folders.find((folder) => folder.problem);
  if (unread) {
    const key = unread instanceof SkillsFolder ? 'skills' : 'folders';
    throw new ToolError(`${unread.problem}. Mend it, or take it out of "${key}".`);
  }
  publish();

  // One scan at a time, so that an older one cannot finish last.
  let scans = Promise.resolve();
  const stops = folders.map((folder) => {
    const rescan = () => void (scans = scans.then(() => folder.scan()).then(publish));
    return watchPath(folder.path, rescan, watched(folder));
  });
  deck.onClose(() => {
    closed = true;
    for (const stop of stops) stop();
  });
  deck.onCheck(() => {
    if (reported.size === 0) return [{ ok: true, message: 'Every prompt file and skill loads.' }];
    return [...reported].map((message) => ({ ok: false, message, fix: 'Mend it; it reloads.' }));
  });
}
