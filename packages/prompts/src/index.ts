import { definePlugin } from '@plugdeck/core';
import * as z from 'zod';
import { builtInPrompts } from './built-ins.ts';
import { Served } from './served.ts';

const paths = z.array(z.string().min(1)).max(32).default([]);

/** Prompts written as Markdown files, five of them built in, and folders of skills. */
export default definePlugin({
  name: 'prompts',
  config: z.strictObject({
    folders: paths.describe('Folders of Markdown prompt files. They reload on change.'),
    skills: paths.describe('Folders with skills in them, at any depth. They reload on change.'),
    builtIns: z.boolean().default(true).describe('Whether to serve the five built-in prompts.'),
  }),
  async register(deck, config) {
    const served = new Served(deck, config.builtIns ? builtInPrompts() : []);
    if (config.folders.length + config.skills.length === 0) return void served.update([], []);
    const { followFolders } = await import('./follow.ts');
    await followFolders(deck, served, config);
  },
});
