import { createProgram, main } from '@plugdeck/core/host';
import manifest from '../package.json' with { type: 'json' };
import { addCommands } from './commands/index.ts';

/** Runs the command that the process was started with, and exits. */
export const run = () =>
  main('plugdeck', (secrets) => {
    const program = createProgram('plugdeck', manifest.version, manifest.description);
    addCommands(program, secrets);
    return program.parseAsync();
  });
