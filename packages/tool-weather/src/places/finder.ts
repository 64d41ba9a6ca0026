import { ToolError } from '@plugdeck/core';
import { LoadingCache } from '@plugdeck/core/outbound';
import { type Asker, cached } from '../asker.ts';
import type { Place } from '../model.ts';
import type { Geocoder, Hit } from '../providers/geocoder.ts';
import { DAY } from '../zone.ts';
import { readCoordinates, searchesFor, tidy } from './query.ts';
import { type Candidate, rank } from './ranking.ts';
import { isStateName } from './regions.ts';

/** The place that a user's words were taken to mean. */
export interface Found {
  place: Place;
  /** Other places of that name, written so that they work as queries. */
  namesakes: string[];
  notes: string[];
}

/** The score of a city of 100,000 that is spelled as asked. */
const WELL_KNOWN = 5;
/** The score of a town of 20,000. */
const SMALL = 4.3;
const REPHRASE =
  'Check the spelling, try the English name or a larger town nearby, or pass "latitude,longitude".';

function nameOf({ name, admin1, country, country_code }: Hit) {
  return [...new Set([name, admin1, country ?? country_code])].filter(Boolean).join(', ');
}

function describe(text: string, best: Candidate, others: Candidate[]): Found {
  const { latitude, longitude, country_code, timezone, feature_code = '' } = best.hit;
  const name = nameOf(best.hit);
  // A place that is really called so is named, however small, when another is taken for it.
  const least = best.fit === 'alias' ? -Infinity : best.score - 2.5;
  const rivals = others.filter(({ fit, score }) => fit === 'exact' && score > least);
  const namesakes = new Set(rivals.map(({ hit }) => nameOf(hit)));
  namesakes.delete(name);
  const isBare = !text.includes(',') && text.length <= best.hit.name.length;
  const notes = [];
  if (best.fit === 'letters')
    notes.push(`No place is called exactly "${text}"; this one begins so.`);
  if (/^(?:PCL|CONT)/.test(feature_code)) {
    notes.push(`This is one point in the middle of ${best.hit.name}. Name a city for its weather.`);
  }
  if (isBare && best.fit !== 'letters' && best.score < SMALL) {
    notes.push(
      'If you meant a larger place, add its country or use its English name. Provinces cannot be searched.',
    );
  }
  const [north, east] = [Number(latitude.toFixed(4)), Number(longitude.toFixed(4))];
  const place = { name, latitude: north, longitude: east, country_code, timezone };
  return { place, namesakes: [...namesakes].slice(0, 4), notes };
}

/** Turns what a user typed into a place, in at most two requests. */
export class PlaceFinder {
  // A string says why there is no such place.
  readonly #answers = new LoadingCache<Found | string>({
    max: 2000,
    ttlMs: (answer) => (typeof answer === 'string' ? 600_000 : DAY),
  });
  private readonly geocoder: Pick<Geocoder, 'search'>;

  constructor(geocoder: Pick<Geocoder, 'search'>) {
    this.geocoder = geocoder;
  }

  /** The place, if it takes no request to know it. */
  peek(city: string): Found | undefined {
    const text = tidy(city);
    const place = readCoordinates(text);
    if (place) return { place, namesakes: [], notes: [] };
    const answer = this.#answers.peek(text.toLowerCase());
    return typeof answer === 'string' ? undefined : answer;
  }

  async find(city: string, asker: Asker): Promise<Found> {
    const text = tidy(city);
    const load = (shared: Asker) => this.#search(text, shared);
    const answer =
      this.peek(city) ?? (await cached(this.#answers, text.toLowerCase(), load, asker));
    if (typeof answer === 'string') throw new ToolError(answer);
    return answer;
  }

  async #search(text: string, asker: Asker): Promise<Found | string> {
    const candidates: Candidate[] = [];
    const elsewhere: Candidate[] = [];
    let first: string | undefined;
    for (const search of searchesFor(text)) {
      const isGuess = (first ??= search.name) !== search.name;
      // Words that name a place as they stand are not taken apart: "Port of Spain".
      if (search.name === '' || (isGuess && candidates.some(({ fit }) => fit === 'exact'))) break;
      const hits = await this.geocoder.search(search.send, search.language, asker);
      // Nor may "New Mexico" become some "New…" in Mexico.
      const usable = ({ fit }: Candidate) => !isGuess || fit !== 'letters';
      candidates.push(...rank(hits, search).filter(usable));
      if (!isGuess) elsewhere.push(...rank(hits, { ...search, within: [] }));
      const isClear = ({ fit, score }: Candidate) =>
        score >= WELL_KNOWN + (search.language === 'zh' ? 1 : 0) ||
        (fit === 'exact' && search.within.length > 0 && search.language === 'en' && score >= 4);
      if (candidates.some(isClear)) break;
    }
    const [best, ...others] = candidates.sort((a, b) => b.score - a.score);
    if (isStateName(text) && !(best && best.fit !== 'words' && best.score >= WELL_KNOWN)) {
      return `"${text}" is a state or province. Name a city in it, as in "City, ${text}".`;
    }
    if (best) return describe(text, best, others);
    const names = [...new Set(elsewhere.map(({ hit }) => `"${nameOf(hit)}"`))].slice(0, 4);
    const hint = names.length > 0 ? ` Places with a similar name: ${names.join('; ')}.` : '';
    return `No place matches "${text}".${hint} ${REPHRASE}`;
  }
}
