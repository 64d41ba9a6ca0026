import type { Hit } from '../providers/geocoder.ts';
import { mainNameOf } from './city-names.ts';
import type { Query } from './query.ts';
import { regionsNamed } from './regions.ts';
import { fold, nameKey } from './spelling.ts';

/** A hit, and how well it fits. */
export interface Candidate {
  hit: Hit;
  fit: keyof typeof PENALTY;
  /** About the number of digits in the population, less the fit's penalty. */
  score: number;
}

const PENALTY = {
  exact: 0,
  /** `Frankfurt` for Frankfurt am Main. */
  words: 0.7,
  /** A name that the geocoder does not show: `Londres` for London. */
  alias: 1.5,
  /** `Pari` for Paris. */
  letters: 3,
};

// Seats of government count as large even when the population is missing.
const SEATS: Record<string, { people: number; bonus: number }> = {
  PPLC: { people: 500_000, bonus: 0.5 },
  PPLA: { people: 50_000, bonus: 0.1 },
  PPLA2: { people: 1000, bonus: 0 },
};

const regionName = (name: string) =>
  fold(name).replace(
    /^(?:state|province|county)(?: of)? | (?:state|province|county|region|prefecture|oblast|sheng|shi)$|(?<=..)(?:省|市|州|県|(?:壮族|回族|维吾尔)?自治区)$/g,
    '',
  );

function fitOf(hit: Hit, { name, id }: Query): Candidate['fit'] {
  const [found, wanted] = [nameKey(hit.name), nameKey(name)];
  if (found === wanted) return 'exact';
  if (found.startsWith(`${wanted} `)) return 'words';
  if (found.startsWith(wanted) && !id) return 'letters';
  const main = hit.id && mainNameOf(hit.id);
  return main && nameKey(main) === wanted ? 'exact' : 'alias';
}

/** Keeps the hits that lie in a region. `CA` keeps both California and Canada. */
function narrow(hits: Hit[], typed: string): Hit[] {
  const name = typed.replace(/ [\d -]+$/, '');
  const wanted = regionName(name);
  const regions = regionsNamed(name);
  const named = (area?: string) => area !== undefined && regionName(area) === wanted;
  return hits.filter((hit) => {
    if (named(hit.admin1) || named(hit.country)) return true;
    // Counties come last: many are named after a state.
    if (regions.length === 0) return named(hit.admin2) || named(hit.admin3);
    return regions.some(
      ({ country, state }) =>
        country === hit.country_code && (!state || state === fold(hit.admin1 ?? '')),
    );
  });
}

/** The hits that satisfy a query, the likeliest first. */
export function rank(hits: Hit[], query: Query): Candidate[] {
  const meant = hits.filter(({ id }) => !query.id || id === query.id);
  const candidates = query.within.reduceRight(narrow, meant).map((hit) => {
    const fit = fitOf(hit, query);
    const { people = 10, bonus = 0 } = SEATS[hit.feature_code ?? ''] ?? {};
    const score = Math.log10(Math.max(hit.population ?? 0, people)) + bonus - PENALTY[fit];
    return { hit, fit, score };
  });
  return candidates.sort((a, b) => b.score - a.score);
}
