import { writeFileSync } from 'node:fs';
import { editorSchema } from '../../scripts/config-schema.js';
import { withStartUpChunk } from '../../scripts/start-up-chunk.js';
import { starterTemplate } from '../../scripts/starter-template.js';
import { preset } from '../../scripts/tsup-preset.js';
import manifest from './package.json' with { type: 'json' };

export default () => {
  // Everything is bundled but `dependencies`, which are the plugins' native packages.
  const builds = preset({ library: {}, native: Object.keys(manifest.dependencies) });
  writeFileSync('dist/starter.json', JSON.stringify(starterTemplate()));
  writeFileSync('dist/config.schema.json', JSON.stringify(editorSchema(), null, 2));
  return builds.map((build) => (build.outDir ? build : withStartUpChunk(build)));
};
