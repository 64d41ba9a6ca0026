// Checks each built package as npm would pack it: its manifest with publint, its types with attw.
import { inRepository } from '../launch.ts';
import { installTools, sh, step, tool } from './shell.ts';
import { publicPackages } from './workspaces.ts';

await installTools();
for (const { folder, manifest } of publicPackages()) {
  const typed = JSON.stringify(manifest.exports ?? {}).includes('"types"');
  await step(manifest.name, () =>
    Promise.all([
      sh(`${tool('publint')} --strict --pack npm`, inRepository(folder)),
      typed && sh(`${tool('attw')} --pack --profile esm-only`, inRepository(folder)),
    ]),
  );
}
