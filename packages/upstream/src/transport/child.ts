import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, dirname, relative } from 'node:path';
import { parseEnv } from 'node:util';
import { fillCallerValues } from '@plugdeck/core';
import { readTextFile, userFolder } from '@plugdeck/core/host';
import { OWN_GROUP, guard } from '@plugdeck/core/process';
import { spawn } from 'cross-spawn';
import type { ServerSettings } from '../settings.ts';
import type { TransportContext } from './transport.ts';

const INHERITED =
  process.platform === 'win32'
    ? /^(?:(?:LOCAL)?APPDATA|COMSPEC|HOME(?:DRIVE|PATH)|PATH(?:EXT)?|PROCESSOR_ARCHITECTURE|PROGRAM(?:DATA|FILES.*|W6432)|SYSTEM(?:DRIVE|ROOT)|TE?MP|USER(?:NAME|PROFILE)|WINDIR)$/i
    : /^(?:HOME|LANG|LC_ALL|LOGNAME|PATH|SHELL|TERM|TMPDIR|TZ|USER)$/;

// In the arguments of these programs, `~` is another machine's home folder.
const RUNS_ELSEWHERE = /(?:^|[/\\])(?:ssh|wsl)(?:\.exe)?$/i;

/** Expands `~` in `~`, `~/notes` and `--root=~/notes`, as no shell is there to do it. */
const withHome = (text: string) => text.replace(/(?<=^|^[\w-]+=)~(?=[/\\])|^~$/, () => homedir());

const allWithHome = (values: Record<string, unknown> = {}) =>
  Object.fromEntries(Object.entries(values).map(([key, value]) => [key, withHome(String(value))]));

function workingDirectory({ cwd }: ServerSettings, { resolvePath }: TransportContext) {
  const folder = resolvePath(cwd || '.');
  // The user's config folder holds the stored logins, which no relative path should lead to.
  return !cwd && relative(folder, userFolder()) === '' ? homedir() : folder;
}

/** Starts a stdio server's process. */
export function startChild(server: ServerSettings, context: TransportContext) {
  const { command = '', envFile } = server;
  const cwd = workingDirectory(server, context);
  if (!existsSync(cwd)) throw new Error(`its "cwd" does not exist: ${cwd}`);
  const filed = envFile ? parseEnv(readTextFile(context.resolvePath(envFile))) : {};
  // `~` goes first, so that a caller's value stays as it is.
  const given = fillCallerValues(allWithHome(server.env), context.caller, 'env');
  const own = Object.entries({ ...allWithHome(filed), ...given });
  const args = (server.args ?? []).map(String);
  context.hideSecrets(own, args);

  const inherited = Object.entries(context.env).filter(([key]) => INHERITED.test(key));
  const [pathKey = 'PATH', path = '/usr/bin:/bin'] =
    inherited.find(([key]) => /^path$/i.test(key)) ?? [];
  const env = Object.fromEntries([
    ...inherited,
    // Desktop clients start the gateway with a bare PATH, on which there is no node or npx.
    [pathKey, `${path}${delimiter}${dirname(process.execPath)}`],
    ...own,
  ]);
  const program = /^(?:~|\.\.?)[/\\]/.test(command) ? context.resolvePath(command) : command;
  // Unlike Node's own, this `spawn` starts Windows' .cmd files, such as npx, with safe quoting.
  const child = spawn(program, RUNS_ELSEWHERE.test(command) ? args : args.map(withHome), {
    cwd,
    env,
    detached: OWN_GROUP,
    windowsHide: true,
  });
  return guard(child as ChildProcessWithoutNullStreams);
}
