import { existsSync } from 'node:fs';
import { dirname, resolve, sep } from 'node:path';
import type { FSWatcher } from 'chokidar';

/** What `watchPath` looks at, and how often. */
export interface WatchOptions {
  /** How often each file is polled. Default 500. */
  intervalMs?: number;
  /** Levels of subfolders. Default: all. */
  depth?: number;
  /** Picks files and folders to leave out. */
  ignored?: (path: string) => boolean;
}

// An editor or a compiler writes in several steps.
const QUIET_MS = 100;

const nearestExisting = (path: string): string =>
  existsSync(path) || path === dirname(path) ? path : nearestExisting(dirname(path));

/**
 * Calls `changed` when a file, or anything in a folder, may have been saved, made or removed, and
 * once when watching has begun, for changes until then. Returns the function that stops it.
 *
 * It polls, because file events miss replaced files, swapped links, and network and Docker mounts.
 * It delays no start-up and keeps no process alive.
 */
export function watchPath(
  path: string,
  changed: () => void,
  { intervalMs: interval = 500, depth, ignored }: WatchOptions = {},
): () => void {
  const target = resolve(path);
  let watcher: FSWatcher | undefined;
  let anchor: string | undefined;
  let due = false;
  let stopped = false;

  const notice = (file: string) => {
    due ||= (file + sep).startsWith(target + sep);
    timer.refresh();
  };

  async function settle() {
    const { watch } = await import('chokidar');
    if (stopped) return;
    // chokidar loses a path that is removed, or whose folder is yet to be made: watch it afresh.
    if (anchor !== (anchor = nearestExisting(target))) {
      void watcher?.close();
      const polling = { usePolling: true, interval, binaryInterval: interval, persistent: false };
      watcher = watch(target, { ...polling, depth, ignored, ignoreInitial: true, atomic: false })
        .on('all', (_, file) => notice(file))
        // Only this event reports a file replaced by an older one of the same size.
        .on('raw', (_, file) => notice(file ?? target))
        // Whoever reads the path next meets the same error, and can report it.
        .on('error', () => notice(target))
        .on('ready', () => notice(target));
    } else if (due) {
      due = false;
      changed();
    }
  }

  const timer = setTimeout(() => void settle(), QUIET_MS).unref();
  return () => {
    stopped = true;
    clearTimeout(timer);
    void watcher?.close();
  };
}
