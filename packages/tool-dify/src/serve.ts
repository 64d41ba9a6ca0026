// Loaded only when there is a key, so that a gateway without Dify pays nothing for it.
import type { Deck } from '@plugdeck/core';
import { DifyApp } from './app.ts';
import type { AppSettings } from './config.ts';
import { Pages } from './pages.ts';
import { addGenerate } from './tools/generate.ts';
import { addReadAnswer } from './tools/read-answer.ts';

/** Adds a tool and a health check for each app. */
export function serveApps(deck: Deck, apps: AppSettings[]): void {
  const pages = new Pages(deck.handles());
  for (const settings of apps) {
    deck.secret(settings.apiKey);
    const app = new DifyApp(settings, deck.env);
    addGenerate(deck, app, pages);
    deck.onCheck(async (signal) => [await app.check(signal)]);
    deck.onClose(() => app.close());
  }
  addReadAnswer(deck, pages);
}
