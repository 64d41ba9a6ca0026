import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { isAbsolute } from 'node:path';
import { promisify } from 'node:util';
import {
  CLIENTS,
  CLIENT_IDS,
  type ClientId,
  type Entry,
  type Scope,
  cacheHolding,
  configPath,
  flagOf,
  gatewayAt,
  isGateway,
  openClientFile,
  recordAt,
  strictnessProblem,
  wordsOf,
} from '@plugdeck/clients';
import { messageOf } from '@plugdeck/core';
import type { Secrets } from '@plugdeck/core/host';
import manifest from '../../package.json' with { type: 'json' };
import type { Diagnosis } from './diagnosis.ts';
import { readEntryConfig } from './entry-config.ts';

type Verdict = Pick<Diagnosis, 'status' | 'message' | 'fix'>;

const WAIT_MS = 15_000;

async function checkUrl(url: string, id: ClientId, scope: Scope): Promise<Verdict> {
  if (id === 'claude-desktop') {
    return { status: 'fail', message: 'has a "url", which Claude Desktop cannot read' };
  }
  if (url.includes('$')) return { status: 'ok', message: 'has a URL with a variable (not tried)' };
  if (!URL.canParse(url)) return { status: 'fail', message: 'has a URL that is not valid' };
  const { origin, pathname } = new URL(url);
  if (pathname === '/') {
    return { status: 'fail', message: 'has a URL without a path', fix: 'End it with /mcp.' };
  }
  if (scope === 'project') return { status: 'ok', message: `points at ${origin} (not tried)` };
  const fix = 'Start it with: plugdeck --http';
  try {
    const health = new URL('health', url.replace(/\/$/, ''));
    const { ok, status } = await fetch(health, { signal: AbortSignal.timeout(WAIT_MS) });
    if (ok) return { status: 'ok', message: `reaches ${origin}` };
    return {
      status: 'fail',
      message: `points at ${origin}, whose health check gives ${status}`,
      fix,
    };
  } catch {
    return { status: 'fail', message: `points at ${origin}, which does not answer`, fix };
  }
}

async function checkCommand(entry: Entry, scope: Scope): Promise<Verdict> {
  const words = wordsOf(entry);
  const [command = '', ...args] = words;
  const program = words.slice(0, Math.max(gatewayAt(words), 0) + 1);
  const config = flagOf(words, '--config');
  const needed = [...program, config ?? ''].filter((word) => isAbsolute(word) && word !== '/c');
  const missing = needed.find((path) => !existsSync(path));
  if (!command) return { status: 'fail', message: 'has no command and no URL' };
  if (missing && missing === config) {
    return {
      status: 'fail',
      message: `needs ${missing}, which is gone`,
      fix: 'Restore that config, or install again with --config.',
    };
  }
  if (missing) return { status: 'fail', message: `needs ${missing}, which is gone` };
  if (program.some(cacheHolding)) {
    return {
      status: 'warn',
      message: "starts from a package manager's cache, which may be cleared",
    };
  }
  if (!program.every((word) => isAbsolute(word))) {
    return {
      status: 'warn',
      message: `starts only where "${program.join(' ')}" is found, and a desktop program may have another PATH`,
    };
  }
  // A project's file comes with the repository, so it is not trusted to name a program.
  if (scope === 'project') return { status: 'ok', message: 'names files that exist (not started)' };
  try {
    const env = { PATH: '/usr/bin:/bin', SystemRoot: process.env.SystemRoot };
    const options = { env, cwd: homedir(), timeout: WAIT_MS };
    const asked = [...args.slice(0, program.length - 1), '--version'];
    const version = (await promisify(execFile)(command, asked, options)).stdout.trim();
    if (version === manifest.version) return { status: 'ok', message: 'starts with a bare PATH' };
    return {
      status: 'warn',
      message: `starts version ${version}, and this is ${manifest.version}`,
    };
  } catch (error) {
    const reason =
      /^(?:\w*Error\b|.*env:|Plugdeck needs).*$/m.exec(messageOf(error))?.[0] ?? messageOf(error);
    return { status: 'fail', message: `does not start (${reason.trim().slice(0, 200)})` };
  }
}

async function checkEntry(
  id: ClientId,
  scope: Scope,
  entry: Entry,
  secrets: Secrets,
): Promise<Verdict> {
  const url = entry.url ?? entry.httpUrl;
  if (typeof url === 'string') return checkUrl(url, id, scope);
  const verdict = await checkCommand(entry, scope);
  if (verdict.status === 'fail' || scope === 'project') return verdict;
  const { path, mistake } = await readEntryConfig(id, entry, secrets);
  if (mistake === undefined) {
    return { ...verdict, message: verdict.message + (path ? `. Its config is ${path}` : '') };
  }
  const { title, hidesShell } = CLIENTS[id];
  const hint = ` ${title} does not pass on your shell's variables: put them in the entry's "env".`;
  return {
    status: 'fail',
    message: `does not start. ${mistake.replace(/\.$/, '')}`,
    fix: `Correct that.${hidesShell && mistake.includes('needs the variable') ? hint : ''}`,
  };
}

async function checkFile(id: ClientId, scope: Scope, secrets: Secrets): Promise<Verdict[]> {
  let file;
  try {
    file = openClientFile(id, scope);
  } catch (error) {
    return [{ status: 'warn', message: messageOf(error), fix: 'Correct that file.' }];
  }
  const { path } = file;
  const servers = recordAt(file.data, [CLIENTS[id].key]);
  const ours = Object.keys(servers).filter((name) => isGateway(name, recordAt(servers, [name])));
  const problem = ours.length > 0 && strictnessProblem(id, file);
  if (problem) return [{ status: 'fail', message: problem, fix: 'Remove it.' }];
  const reinstall = `Run: plugdeck install ${id}${scope === 'project' ? ' --scope project' : ''}`;
  return Promise.all(
    ours.map(async (name) => {
      const verdict = await checkEntry(id, scope, recordAt(servers, [name]), secrets);
      const { status, message, fix = reinstall } = verdict;
      return {
        status,
        message: `"${name}" in ${path} ${message}${message.endsWith('?') ? '' : '.'}`,
        ...(status !== 'ok' && { fix }),
      };
    }),
  );
}

/** Checks the gateway's entry in every client's config: the user's own and this project's. */
export async function checkClients(secrets: Secrets): Promise<Diagnosis[]> {
  const checks = CLIENT_IDS.flatMap((id) => {
    // In the home folder, some clients' project file is the user's.
    const inProject = configPath(id, 'project');
    const scopes: Scope[] =
      inProject && inProject !== configPath(id, 'user') ? ['user', 'project'] : ['user'];
    return scopes.map(async (scope) =>
      (await checkFile(id, scope, secrets)).map((verdict): Diagnosis => ({
        area: 'clients',
        subject: id,
        ...verdict,
      })),
    );
  });
  const found = (await Promise.all(checks)).flat();
  if (found.length > 0) return found;
  const fix = `Run: plugdeck install CLIENT, with one of ${CLIENT_IDS.join(', ')}`;
  return [{ area: 'clients', status: 'warn', message: 'No client has Plugdeck yet.', fix }];
}
