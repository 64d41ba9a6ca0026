import type { Plugin } from '@plugdeck/core';

/** The plugins that ship inside the gateway, by their key in the config. */
export const builtIns: Record<string, () => Promise<{ default: Plugin }>> = {};
