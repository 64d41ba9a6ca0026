import { type Deck, ToolError, watchPath } from '@plugdeck/core';
import { Folder } from './folder.ts';
import type { Prompt } from './prompt.ts';
import type { ServedPrompts } from './served-prompts.ts';

const POLL_MS = 1000;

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

/** Serves the prompts in `paths`, and follows their changes until the server closes. */
export async function followFolders(
  deck: Deck,
  served: ServedPrompts,
  paths: string[],
): Promise<void> {
  const folders = [...new Set(paths.map((path) => deck.resolvePath(path)))].map(
    (path) => new Folder(path),
  );
  let reported = new Set<string>();
  let closed = false;

  function publish() {
    if (closed) return;
    const { prompts, problems } = collect(folders);
    problems.push(...served.update(prompts));
    for (const problem of problems) if (!reported.has(problem)) deck.log.warn(problem);
    reported = new Set(problems);
  }

  await Promise.all(folders.map((folder) => folder.scan()));
  const unread = folders.find((folder) => folder.problem);
  if (unread) throw new ToolError(`${unread.problem}. Mend it, or take it out of "folders".`);
  publish();

  // One scan at a time, so that an older one cannot finish last.
  let scans = Promise.resolve();
  const stops = folders.map((folder) => {
    const rescan = () => void (scans = scans.then(() => folder.scan()).then(publish));
    return watchPath(folder.path, rescan, { intervalMs: POLL_MS, depth: 0 });
  });
  deck.onClose(() => {
    closed = true;
    for (const stop of stops) stop();
  });
  deck.onCheck(() => {
    if (reported.size === 0) return [{ ok: true, message: 'Every prompt file loads.' }];
    return [...reported].map((message) => ({ ok: false, message, fix: 'Mend it; it reloads.' }));
  });
}
