import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { preset } from '../../scripts/tsup-preset.ts';
import { parsePromptFile } from './src/prompt-file.ts';

const builds = preset();

// The built-in files pass through the same reader as a user's, but here, so that start-up loads
// neither YAML nor Liquid and a broken one fails the build.
const prompts = readdirSync('assets/prompts')
  .sort()
  .map((file) => parsePromptFile(file, readFileSync(`assets/prompts/${file}`)));
writeFileSync('dist/assets/prompts.json', JSON.stringify(prompts));

export default builds;
