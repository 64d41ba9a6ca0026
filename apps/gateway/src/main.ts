import { createProgram, main } from '@plugdeck/core/host';
import manifest from '../package.json' with { type: 'json' };
import { addCommands } from './commands/index.ts';

await main('plugdeck', (secrets) => {
  const program = createProgram('plugdeck', manifest.version, manifest.description);
  addCommands(program, secrets);
  return program.parseAsync();
});
