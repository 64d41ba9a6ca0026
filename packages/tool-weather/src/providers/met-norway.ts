import type { Logger } from '@plugdeck/core';
import { HttpClient, LoadingCache } from '@plugdeck/core/outbound';
import { LRUCache } from 'lru-cache';
import type * as z from 'zod';
import { type Asker, cached } from '../asker.ts';
import type { Settings } from '../config.ts';
import type { Place } from '../model.ts';
import { HOUR } from '../zone.ts';
import { readCurrent, readForecast, stepsSchema } from './met-norway-weather.ts';

interface Copy {
  steps: z.output<typeof stepsSchema>;
  lastModified?: string;
  ttlMs: number;
}

/** MET Norway's Locationforecast, on its terms: identified, paced, and not asked before `Expires`. */
export class MetNorway {
  readonly #http;
  readonly #fresh = new LoadingCache<Copy>({ max: 100, ttlMs: (copy) => copy.ttlMs });
  /** Kept past their time, for `If-Modified-Since`. */
  readonly #copies = new LRUCache<string, Copy>({ max: 100 });
  private readonly settings: Settings;
  private readonly log: Logger;

  constructor(settings: Settings, log: Logger) {
    this.settings = settings;
    this.log = log;
    const contact = settings.contact || 'https://www.npmjs.com/package/@plugdeck/tool-weather';
    this.#http = new HttpClient({
      service: 'MET Norway',
      env: settings.env,
      userAgent: `Plugdeck/0.1 (${contact})`,
      minIntervalMs: 50,
      timeoutMs: 8000,
      retries: 1,
    });
  }

  async current(place: Place, asker: Asker) {
    return readCurrent(await this.#steps(place, asker), place);
  }

  async forecast(place: Place, asker: Asker) {
    return readForecast(await this.#steps(place, asker), place);
  }

  close() {
    return this.#http.close();
  }

  async #steps({ latitude: lat, longitude: lon }: Place, asker: Asker) {
    const key = `${lat},${lon}`;
    const load = async (shared: Asker) => {
      const before = this.#copies.get(key);
      const reply = await this.#http.request(this.settings.endpoints.metNorway, {
        query: { lat, lon },
        headers: { 'if-modified-since': before?.lastModified },
        accept: (status) => status === 200 || status === 203 || (status === 304 && !!before),
        ...shared,
      });
      if (reply.status === 203) this.log.warn('MET Norway has deprecated this version of its API.');
      const expiresIn = Date.parse(reply.headers.get('expires') ?? '') - Date.now();
      const copy = {
        steps: reply.status === 304 && before ? before.steps : reply.json(stepsSchema),
        lastModified: reply.headers.get('last-modified') ?? before?.lastModified,
        ttlMs: Math.min(expiresIn || HOUR / 2, 2 * HOUR),
      };
      this.#copies.set(key, copy);
      return copy;
    };
    return (await cached(this.#fresh, key, load, asker)).steps;
  }
}
