import { type Deck, ToolError } from '@plugdeck/core';
import { Folder } from './folder.ts';
import type { Prompt } from './prompt.ts';
import type { Shelf } from './shelf.ts';

// Polling sees what `fs.watch` misses: linked files, replaced folders, network and Docker mounts.
const POLL_MS = 1000;
// Keeps an idle server at about 1% of a core, however many files there are.
const POLL_MS_PER_FILE = 5;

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
export async function followFolders(deck: Deck, shelf: Shelf, paths: string[]): Promise<void> {
  const folders = [...new Set(paths.map((path) => deck.resolvePath(path)))].map(
    (path) => new Folder(path),
  );
  const scan = () => Promise.all(folders.map((folder) => folder.scan()));
  let reported = new Set<string>();
  let timer: NodeJS.Timeout | undefined;
  let closed = false;

  function publish() {
    if (closed) return;
    const { prompts, problems } = collect(folders);
    problems.push(...shelf.show(prompts));
    for (const problem of problems) if (!reported.has(problem)) deck.log.warn(problem);
    reported = new Set(problems);
    const wait = Math.max(POLL_MS, POLL_MS_PER_FILE * (prompts.length + problems.length));
    timer = setTimeout(() => void scan().then(publish), wait).unref();
  }

  await scan();
  const unread = folders.find((folder) => folder.problem);
  if (unread) throw new ToolError(`${unread.problem}. Mend it, or take it out of "folders".`);
  publish();

  deck.onClose(() => {
    closed = true;
    clearTimeout(timer);
  });
  deck.onCheck(() => {
    if (reported.size === 0) return [{ ok: true, message: 'Every prompt file loads.' }];
    return [...reported].map((message) => ({ ok: false, message, fix: 'Mend it; it reloads.' }));
  });
}
