import { Command } from 'commander';
import { reserveStdout } from './stdout.ts';

/** A bin's top command, whose help and version go to the real stdout. */
export function createProgram(name: string, version: string, description = ''): Command {
  return new Command(name)
    .description(description)
    .version(version)
    .configureOutput({ writeOut: (text) => void reserveStdout().write(text) });
}
