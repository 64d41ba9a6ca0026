import { spawn } from 'node:child_process';
import { setTimeout as delay } from 'node:timers/promises';
import { editConfig } from '@plugdeck/clients';
import { didYouMean, messageOf } from '@plugdeck/core';
import { type Secrets, StartupError } from '@plugdeck/core/host';
import { loadConfig } from '../config.ts';
import { describeFailure, loginPath, signIn, writeLogin } from '@plugdeck/upstream/sign-in';
import { type ServerSettings, hasOwnAuthorization, urlOf } from '@plugdeck/upstream';
import { print, tell } from './terminal.ts';

const MARK_MS = 1000;

// None of these is a shell, so the address stays one argument.
const OPENERS: Partial<Record<NodeJS.Platform, string[]>> = {
  darwin: ['open'],
  win32: ['rundll32', 'url.dll,FileProtocolHandler'],
};

function visit({ href }: URL) {
  tell(`Sign in at this address, in a browser on this computer:\n\n${href}\n`);
  if (!process.stderr.isTTY) return;
  const [program = '', ...args] = OPENERS[process.platform] ?? ['xdg-open'];
  spawn(program, [...args, href], { stdio: 'ignore', detached: true })
    .on('error', () => {})
    .unref();
}

/** Whether other callers of a server would get the owner's sign-in to `url`, which is kept by URL. */
function wouldShare(server: ServerSettings, url: string) {
  const { perCaller, grant } = server.oauth ?? {};
  if (perCaller || grant === 'client_credentials' || hasOwnAuthorization(server)) return false;
  return (
    server.personal === undefined && URL.parse(urlOf(server) ?? '')?.href === new URL(url).href
  );
}

/** Signs in to an upstream that needs OAuth. */
export async function loginCommand(
  name: string,
  flags: { config?: string },
  secrets: Secrets,
): Promise<void> {
  const { file, config } = await loadConfig(flags.config, secrets, [name]);
  const servers = new Map(Object.entries(config.mcpServers));
  const server = servers.get(name);
  if (!server) {
    throw new StartupError(
      `${file.path} has no "${name}" under "mcpServers".${didYouMean(name, servers.keys())}`,
    );
  }
  const url = urlOf(server);
  if (!url) throw new StartupError(`"${name}" is a local program. Give it its key in "env".`);
  if (hasOwnAuthorization(server)) {
    throw new StartupError(
      `"${name}" has an Authorization header, which beats a sign-in. Remove it first.`,
    );
  }
  if (server.oauth?.grant === 'client_credentials')
    throw new StartupError(`"${name}" uses a service account, which needs no sign-in.`);
  const login = await signIn(server, visit).catch((error: unknown) => {
    const hint = /regist/i.test(messageOf(error))
      ? ' If it takes OAuth at all, set its "oauth.clientId".'
      : '';
    throw new StartupError(`Signing in to "${name}" failed: ${describeFailure(error)}.${hint}`);
  });
  const unmarked: string[] = [];
  for (const one of servers.keys()) {
    // Each is read alone, since one that lacks a variable in this shell must not stop a sign-in.
    const alone = await loadConfig(flags.config, secrets, [one]).catch(() => undefined);
    if (wouldShare(alone?.config.mcpServers[one] ?? {}, url)) unmarked.push(one);
  }
  if (unmarked.length > 0) {
    await editConfig(file.path, () =>
      unmarked.map((one) => [['mcpServers', one, 'personal'], true]),
    );
    const which = unmarked.map((one) => `"${one}"`).join(' and ');
    tell(`Marked ${which} "personal" in ${file.path}, so other people's keys do not act as you.`);
    // A running gateway must have read the mark before it finds the tokens.
    await delay(MARK_MS);
  }
  writeLogin(url, login);
  print(`Signed in to "${name}". To sign out, delete ${loginPath(url)}`);
}
