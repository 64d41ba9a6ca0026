import { chmodSync, existsSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { userFolder } from '@plugdeck/core/host';
import { type Change, editConfig } from '../access/edit-config.ts';
import { clientNamed, openClientFile } from '../clients/client-file.ts';
import { Document } from '../clients/document.ts';
import { type Outcome, planImport, serversIn } from '../clients/import-plan.ts';
import type { Scope } from '../clients/locations.ts';
import { valueAt } from '../clients/values.ts';
import { backupLine } from './install.ts';
import { print } from './terminal.ts';

/** Copies a client's servers into Plugdeck's config. The client's own file is only read. */
export async function importCommand(
  name: string,
  flags: { scope: Scope; config?: string },
): Promise<void> {
  const id = clientNamed(name);
  const project = flags.scope === 'project' ? process.cwd() : undefined;
  const source = openClientFile(id, flags.scope);
  const sources = [source];
  const servers = serversIn(id, source.data);
  if (id === 'claude-code' && project) {
    // `claude mcp add` keeps a project's servers in the user's file, unless told otherwise.
    const own = openClientFile(id, 'user');
    Object.assign(servers, serversIn(id, valueAt(own.data, ['projects', project])));
    sources.push(own);
  }
  if (Object.keys(servers).length === 0) {
    const hint =
      project || id === 'claude-desktop' ? '' : " For this folder's, add --scope project.";
    return print(`There are no servers in ${source.path}.${hint}`);
  }

  const path = resolve(
    flags.config ?? (process.env.PLUGDECK_CONFIG || join(userFolder(), 'plugdeck.json')),
  );
  const plan = (config: unknown) =>
    Promise.all(Object.entries(servers).map((server) => planImport(id, server, config, project)));
  const before = new Document(path, 'json');
  // This changes nothing, and refuses an `mcpServers` of the wrong shape.
  before.set('mcpServers', {});
  let outcomes: Outcome[] = await plan(before.data);
  let closing = `${path} is unchanged.`;

  if (outcomes.some(({ entry }) => entry)) {
    const backup = before.backUp();
    // The servers' keys must not become readable by more people than they were.
    const allowed = sources.reduce((mode, file) => mode & (file.mode | 0o700), 0o777);
    if (existsSync(path)) chmodSync(path, statSync(path).mode & allowed);
    await editConfig(path, async (config) => {
      outcomes = await plan(config);
      return outcomes.flatMap(({ name: key, entry }): Change[] =>
        entry ? [[['mcpServers', key], entry]] : [],
      );
    });
    closing = `Wrote ${path}${backupLine(backup)}
Check them with: plugdeck doctor
Then remove them from ${source.path}, or their tools will be listed twice.`;
  }
  if (outcomes.some(({ failed }) => failed)) process.exitCode = 1;
  print(`${outcomes.map((one) => `${one.name}: ${one.said}`).join('\n')}\n\n${closing}`);
}
