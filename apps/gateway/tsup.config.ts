import { mkdirSync, writeFileSync } from 'node:fs';
import { starterTemplate } from '../../scripts/starter-template.js';
import { preset } from '../../scripts/tsup-preset.js';
import manifest from './package.json' with { type: 'json' };

// Everything is bundled but `dependencies`, which are the plugins' native packages.
export default preset({ library: {}, native: Object.keys(manifest.dependencies) });

mkdirSync('dist', { recursive: true });
writeFileSync('dist/starter.json', JSON.stringify(starterTemplate()));
