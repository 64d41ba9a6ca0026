import { chmodSync, existsSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import {
  type Change,
  Document,
  type Scope,
  clientNamed,
  editConfig,
  findServers,
} from '@plugdeck/clients';
import { userFolder } from '@plugdeck/core/host';
import { type Outcome, planImport } from './import-plan.ts';
import { backupLine } from './install.ts';
import { print } from './terminal.ts';

/** Copies a client's servers into Plugdeck's config. The client's own file is only read. */
export async function importCommand(
  name: string,
  flags: { scope: Scope; config?: string },
): Promise<void> {
  const id = clientNamed(name);
  const project = flags.scope === 'project' ? process.cwd() : undefined;
  const { servers, file: source, files } = findServers(id, flags.scope);
  if (servers.length === 0) {
    const hint =
      project || id === 'claude-desktop' ? '' : " For this folder's, add --scope project.";
    return print(`There are no servers in ${source.path}.${hint}`);
  }

  const path = resolve(
    flags.config ?? (process.env.PLUGDECK_CONFIG || join(userFolder(), 'plugdeck.json')),
  );
  const plan = (config: unknown) =>
    Promise.all(servers.map((server) => planImport(id, server, config, project)));
  const before = new Document(path, 'json');
  // This changes nothing, and refuses an `mcpServers` of the wrong shape.
  before.set('mcpServers', {});
  let outcomes: Outcome[] = await plan(before.data);
  let closing = `${path} is unchanged.`;

  if (outcomes.some(({ entry }) => entry)) {
    const backup = before.backUp();
    // The servers' keys must not become readable by more people than they were.
    const allowed = files.reduce((mode, file) => mode & (file.mode | 0o700), 0o777);
    if (existsSync(path)) chmodSync(path, statSync(path).mode & allowed);
    await editConfig(path, async (config) => {
      outcomes = await plan(config);
      return outcomes.flatMap(({ name: key, entry }): Change[] =>
        entry ? [[['mcpServers', key], entry]] : [],
      );
    });
    closing = `Wrote ${path}${backupLine(backup)}
They are marked "personal", so other people's keys do not reach them.
Check them with: plugdeck doctor
Then remove them from ${source.path}, or their tools will be listed twice.`;
  }
  if (outcomes.some(({ failed }) => failed)) process.exitCode = 1;
  print(`${outcomes.map((one) => `${one.name}: ${one.said}`).join('\n')}\n\n${closing}`);
}
