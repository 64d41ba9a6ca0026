import { definePlugin } from '@plugdeck/core';
import * as z from 'zod';
import { builtInPrompts } from './built-ins.ts';
import { ServedPrompts } from './served-prompts.ts';

/** Prompts written as Markdown files: five built in, and the user's own folders. */
export default definePlugin({
  name: 'prompts',
  config: z.strictObject({
    folders: z
      .array(z.string().min(1))
      .max(32)
      .default([])
      .describe('Folders of Markdown prompt files. They reload on change.'),
    builtIns: z.boolean().default(true).describe('Whether to serve the five built-in prompts.'),
  }),
  async register(deck, config) {
    const served = new ServedPrompts(deck, config.builtIns ? builtInPrompts() : []);
    if (config.folders.length === 0) return void served.update([]);
    const { followFolders } = await import('./follow.ts');
    await followFolders(deck, served, config.folders);
  },
});
