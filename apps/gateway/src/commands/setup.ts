import { CLIENT_IDS } from '@plugdeck/clients/catalog';
import { configFlag } from '@plugdeck/core/host';
import { type Command, Option } from 'commander';

/** Declares the commands that set up clients and new plugins. */
export function addSetupCommands(
  program: Command,
  withGatewayFlags: (usage: string, description: string) => Command,
): void {
  const ofClient = (command: Command) =>
    command
      .argument('<client>', CLIENT_IDS.join(', '))
      .addOption(
        new Option('--scope <scope>', "the user's config, or that of the project in this folder")
          .choices(['user', 'project'])
          .default('user'),
      );

  ofClient(withGatewayFlags('install', "add Plugdeck to a client's config"))
    .option('--print', 'print the entry instead')
    .addOption(
      new Option('--url <url>', 'use a running HTTP gateway').conflicts(['config', 'plugins']),
    )
    .option('--token', 'with --url: send the bearer token in PLUGDECK_TOKEN')
    .action(async (client, flags) => (await import('./install.ts')).installCommand(client, flags));
  ofClient(
    program.command('uninstall').description("remove Plugdeck from a client's config"),
  ).action(async (client, flags) => (await import('./install.ts')).uninstallCommand(client, flags));
  ofClient(program.command('import').description("copy a client's servers into Plugdeck's config"))
    .addOption(configFlag())
    .action(async (client, flags) => (await import('./import.ts')).importCommand(client, flags));
  program
    .command('create <folder>')
    .description('start a plugin package of your own')
    .action(async (folder) => (await import('./create.ts')).createCommand(folder));
}
