import { distance } from 'fastest-levenshtein';

const fold = (name: string) => name.toLowerCase().replace(/[-_ ]/g, '');

/** The known name that `name` is most likely a misspelling of, if any is close. */
export function nearest(name: string, known: Iterable<string>): string | undefined {
  const wanted = fold(name.slice(0, 200));
  let best: string | undefined;
  let least = Math.max(2, Math.floor(wanted.length / 3)) + 1;
  for (const candidate of known) {
    const edits = distance(wanted, fold(candidate));
    if (edits < least) [best, least] = [candidate, edits];
  }
  return best;
}

/** ` Did you mean "x"?`, or nothing when no known name is close. */
export function didYouMean(name: string, known: Iterable<string>): string {
  const guess = nearest(name, known);
  return guess === undefined ? '' : ` Did you mean "${guess}"?`;
}
