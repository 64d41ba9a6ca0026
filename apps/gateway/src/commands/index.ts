import { didYouMean } from '@plugdeck/core';
import {
  type Request,
  type Secrets,
  StartupError,
  addServingFlags,
  configFlag,
} from '@plugdeck/core/host';
import type { Command } from 'commander';
import { commaList } from '../selection.ts';
import { addSetupCommands } from './setup.ts';
import type { RequestFlags } from './terminal.ts';
import { type ServeFlags, serveCommand } from './serve.ts';

/** Declares every command. Each but `serve` loads its code only when it runs. */
export function addCommands(program: Command, secrets: Secrets): void {
  const command = (usage: string, description: string, isDefault = false) =>
    program
      .command(usage, { isDefault })
      .description(description)
      .addOption(configFlag())
      .option('--plugins <a,b>', 'only these: built-ins, paths, packages or mcpServers', commaList);
  const request = (usage: string, description: string) =>
    command(usage, description).option('--json', 'print the MCP result');

  addServingFlags(command('serve', 'serve MCP, over stdio unless --http is given', true))
    .option('--profile <name>', 'hold callers who have no profile of their own to this one')
    .option('--watch', 'apply changes to the config and to local plugins while serving')
    .allowExcessArguments()
    .action((flags: ServeFlags, { args: [word] }: Command) => {
      if (word === undefined) return serveCommand(flags, secrets);
      const names = program.commands.map((one) => one.name());
      if (names.includes(word)) throw new StartupError(`Put "${word}" before its flags.`);
      throw new StartupError(`Unknown command "${word}".${didYouMean(word, names)} See --help.`);
    });

  request('list', 'list the tools, resources and prompts').action(async (flags: RequestFlags) =>
    (await import('./list.ts')).listCommand(flags, secrets),
  );
  const run = async (kind: Request['kind'], target: string, words: string[], flags: RequestFlags) =>
    (await import('./request.ts')).requestCommand(kind, target, words, flags, secrets);
  request('call <tool> [name=value...]', 'call a tool').action(run.bind(null, 'tool'));
  request('read <uri>', 'read a resource').action((uri: string, flags: RequestFlags) =>
    run('resource', uri, [], flags),
  );
  request('prompt <name> [name=value...]', 'fill in a prompt').action(run.bind(null, 'prompt'));

  command('doctor', 'check Node, the config, plugins, upstreams and clients')
    .option('--json', 'print JSON')
    .action(async (flags) => (await import('./doctor.ts')).doctorCommand(flags, secrets));
  addSetupCommands(program, command);

  command('lock', 'approve the tools of mcpServers, and withhold any that change')
    .option('--check', 'print what differs from the lock, and fail if anything does')
    .option('--key <name>', 'for servers that need caller values: use the id and vars of this key')
    .option('--claims <json>', 'the same, with these claims')
    .action(async (flags) => (await import('./lock.ts')).lockCommand(flags, secrets));
  program
    .command('login <server>')
    .description('sign in to one of mcpServers that needs OAuth')
    .addOption(configFlag())
    .action(async (name, flags) => (await import('./login.ts')).loginCommand(name, flags, secrets));

  const keys = program.command('keys').description('add, list and revoke API keys');
  const keysCommand = (usage: string, description: string) =>
    keys.command(usage).description(description).addOption(configFlag());
  keysCommand('add <name>', 'make a key, and print it once')
    .requiredOption('--profile <name>', 'one from the config, or admin, user, reader or monitor')
    .option('--days <number>', 'let it expire')
    .action(async (name, flags) => (await import('./keys.ts')).addKey(name, flags, secrets));
  keysCommand('list', 'list the keys')
    .option('--json', 'print JSON')
    .action(async (flags) => (await import('./keys.ts')).listKeys(flags, secrets));
  keysCommand('revoke <name>', 'remove a key, also from running gateways').action(
    async (name, flags) => (await import('./keys.ts')).revokeKey(name, flags, secrets),
  );

  program.addHelpText('after', '\nWith no command it serves. For its flags: plugdeck serve --help');
}
