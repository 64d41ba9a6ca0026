import { type ChildProcess, spawn } from 'node:child_process';
import type { Socket } from 'node:net';

// A busy child never notices that its parent died, and `kill -9` runs no exit handler. This shell
// is told the live process groups, one list a line; when its pipe closes, it kills the last list.
const SCRIPT =
  'while read -r line; do groups=$line; done; for g in $groups; do kill -s KILL -- "-$g"; done';

const groups = new Set<number>();
let pipe: Socket | undefined;

function report() {
  if (!pipe) {
    const watchdog = spawn('/bin/sh', ['-c', SCRIPT], {
      detached: true,
      stdio: ['pipe', 'ignore', 'ignore'],
      env: {},
    });
    const forget = () => (pipe = undefined);
    watchdog.on('error', forget).on('exit', forget).unref();
    pipe = (watchdog.stdin as Socket).on('error', forget).unref();
  }
  pipe.write(`${[...groups].join(' ')}\n`);
}

/** Pass as `detached` when spawning, so that on POSIX the child leads its own process group. */
export const OWN_GROUP = process.platform !== 'win32';

/** Signals a child spawned with `detached: OWN_GROUP`, and everything that it started. */
export function killTree(child: ChildProcess, signal: NodeJS.Signals = 'SIGKILL'): void {
  if (child.pid === undefined || !groups.has(child.pid)) return;
  if (!OWN_GROUP) {
    spawn('taskkill', ['/pid', String(child.pid), '/T', '/F'], { stdio: 'ignore' }).unref();
    return;
  }
  try {
    process.kill(-child.pid, signal);
  } catch {
    // The group is already empty.
  }
}

/** Makes sure that neither `child` nor its descendants outlive this process, or `child` itself. */
export function guard<Child extends ChildProcess>(child: Child): Child {
  const { pid } = child;
  if (pid === undefined) return child;
  groups.add(pid);
  if (OWN_GROUP) report();
  child.once('exit', () => {
    if (OWN_GROUP) killTree(child);
    groups.delete(pid);
    if (OWN_GROUP) report();
  });
  return child;
}
