import { mkdirSync, readFileSync, realpathSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { configPath } from '@plugdeck/clients';
import { scratchFolder } from './environment.ts';
import { run } from './gateway.ts';

/** A person with an empty home and project, so that no test touches a real client's config. */
export async function newUser() {
  const home = join(realpathSync(await scratchFolder()), 'José 李');
  const cwd = join(home, 'project');
  mkdirSync(cwd, { recursive: true });
  const env = {
    HOME: home,
    USERPROFILE: home,
    XDG_CONFIG_HOME: join(home, '.config'),
    APPDATA: join(home, 'Roaming'),
    LOCALAPPDATA: join(home, 'Local'),
    PLUGDECK_CONFIG: '',
  };
  const machine = { platform: process.platform, env, home, cwd, exists: () => false };
  const path = (client, scope = 'user') => configPath(client, scope, machine);
  return {
    home,
    cwd,
    env,
    path,
    run: (args, more = {}) => run(args, { cwd, ...more, env: { ...env, ...more.env } }),
    read: (client, scope) => readFileSync(path(client, scope), 'utf8'),
    write(client, content, scope) {
      mkdirSync(dirname(path(client, scope)), { recursive: true });
      writeFileSync(
        path(client, scope),
        content.constructor === Object ? JSON.stringify(content) : content,
      );
    },
  };
}
