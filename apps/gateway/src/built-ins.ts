import type { Plugin } from '@plugdeck/core';

/** The plugins that ship inside the gateway, by their key in the config. */
export const builtIns: Record<string, () => Promise<{ default: Plugin }>> = {
  calculator: () => import('@plugdeck/tool-calculator'),
  db: () => import('@plugdeck/tool-db'),
  search: () => import('@plugdeck/tool-search'),
  weather: () => import('@plugdeck/tool-weather'),
  system: () => import('@plugdeck/tool-system'),
  prompts: () => import('@plugdeck/prompts'),
  dify: () => import('@plugdeck/tool-dify'),
};
