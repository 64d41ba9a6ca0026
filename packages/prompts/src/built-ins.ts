import { readFileSync } from 'node:fs';
import type { Prompt } from './prompt.ts';

/** The files of `assets/prompts/`, as the build read them. */
export function builtInPrompts(): Prompt[] {
  return JSON.parse(readFileSync(new URL('../dist/assets/prompts.json', import.meta.url), 'utf8'));
}
