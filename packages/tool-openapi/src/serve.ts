// Loaded only when there is an API, so that a gateway without one pays nothing for it.
import { setTimeout as delay } from 'node:timers/promises';
import type { Deck } from '@plugdeck/core';
import { WorkerPool } from '@plugdeck/core/process';
import { Api } from './api.ts';
import type { ApiSettings } from './config.ts';
import { Loader } from './loader.ts';
import { Pages } from './pages.ts';
import type { Job, Outcome } from './spec/compile.ts';
import { addReadAnswer } from './tools/read-answer.ts';

// How long start-up waits for a spec at a URL. After that, its tools come when they are ready.
const PATIENCE_MS = 5000;

/** Adds the tools and a health check of each API. */
export async function serveApis(deck: Deck, apis: Record<string, ApiSettings>): Promise<void> {
  const file = new URL('../dist/workers/openapi.js', import.meta.url);
  const pool = new WorkerPool<Job, Outcome>({ file, memoryMb: 1024, idleMs: 2000 });
  deck.onClose(() => pool.close());
  const pages = new Pages(deck.handles());
  addReadAnswer(deck, pages);
  const loads = Object.entries(apis).map(([name, settings]) => {
    const api = new Api(name, settings, pages, deck);
    const loader = new Loader(api, deck, pool);
    deck.onCheck(() => loader.load(), name);
    deck.onClose(() => api.http.close());
    deck.onClose(() => loader.close());
    if (loader.spec.protocol === 'file:') return loader.load();
    return Promise.race([loader.load(), delay(PATIENCE_MS, undefined, { ref: false })]);
  });
  await Promise.all(loads);
}
