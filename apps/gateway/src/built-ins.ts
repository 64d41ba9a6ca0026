import type { Plugin } from '@plugdeck/core';
import prompts from '@plugdeck/prompts';
import calculator from '@plugdeck/tool-calculator';
import db from '@plugdeck/tool-db';
import dify from '@plugdeck/tool-dify';
import openapi from '@plugdeck/tool-openapi';
import search from '@plugdeck/tool-search';
import system from '@plugdeck/tool-system';
import weather from '@plugdeck/tool-weather';

/** The plugins that ship inside the gateway, by their key in the config. */
export const builtIns: Record<string, Plugin> = {
  calculator,
  db,
  search,
  weather,
  system,
  prompts,
  dify,
  openapi,
};
