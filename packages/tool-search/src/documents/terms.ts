const MAX_TERMS = 48;
const NON_ASCII = /[^\t-~]/;
// Scripts that put no space between words, and Korean, which joins particles to them.
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}ー]+/gu;
const WRAPPED = new RegExp(`${UNSPACED.source}(?:[ \\t]*\\n[ \\t]*${UNSPACED.source})*`, 'gu');
const WORD_BY_ITSELF = /[\p{sc=Han}\p{sc=Hangul}]/u;
const BEFORE_PARTICLE = /(?<!\p{sc=Han})\p{sc=Han}(?!\p{sc=Han})|^\p{sc=Hangul}(?=[은는을를에]$)/gu;
// Accents, Hebrew and Arabic vowel signs, and what cannot be seen, such as a soft hyphen.
const ACCENTS = /[\u0300-\u036f\u0591-\u05bd\u064b-\u0652]|\p{Default_Ignorable_Code_Point}/gu;
// Letters that Unicode does not decompose, as people type them without the key.
const PLAIN: Record<string, string> = { ß: 'ss', æ: 'ae', œ: 'oe', ø: 'o', ł: 'l', đ: 'd', ı: 'i' };
// A trade mark or a footnote's number, which would decompose into the word before it.
const RAISED = /[™℠¹²³⁰⁴-⁹](?<=\p{L}{3}.)/gu;
const HYPHENATED = /[-\u00ad\u2010][ \t]*\n(?<=(\p{L}{2,30})[-\u00ad\u2010]\s+)[ \t]*(\p{Ll}+)/gu;
const HUMP =
  /[A-Z](?:[a-z](?<=[a-z\d]..)|[a-z]{3}(?<=[A-Z]{3}...)|[A-Z]{1,4}\b(?<=[a-z]{2}[A-Z]+))/;
// A longer run is encoded data.
const NAME =
  /\b(?:[A-Z]{0,6}[a-z]{2,20}\d{0,3}(?:[A-Z]{1,5}[a-z]{0,20}){1,6}|[A-Z]{3,6}[a-z]{3,20})\b/g;
const FILLERS = new Set(
  'a an and are as at be by can did do does for from how i in is it me my of on or s should t that the this to was we were what when where which who why will with you'.split(
    ' ',
  ),
);

function fold(text: string) {
  return text
    .replace(RAISED, ' $&')
    .normalize('NFKD')
    .replace(ACCENTS, '')
    .normalize('NFC')
    .replace(/[ßæœøłđıÆŒØŁĐ]/g, (letter) => PLAIN[letter.toLowerCase()] ?? letter);
}

function pairsOf(run: string) {
  const characters = Array.from(run);
  return characters.slice(1).map((second, index) => `${characters[index]}${second}`);
}

/** The text, and the words inside its camelCase names: `parse Config` for `parseConfig`. */
function withHumps(text: string) {
  if (!HUMP.test(text)) return text;
  const names = text.match(NAME) ?? [];
  const words = names.join(' ').replace(/(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])/g, ' ');
  return words ? `${text} ${words}` : text;
}

/** The text, and whole again the words that a line's end has hyphenated. */
function withJoins(text: string) {
  const words = Array.from(text.matchAll(HYPHENATED), ([, start, end]) => ` ${start}${end}`);
  return text + words.join('');
}

/**
 * Text as SQLite's tokenizer should see it. Unspaced scripts become overlapping pairs of
 * characters: a dictionary would take 北京市 for one word, and a search for 北京 would miss it.
 */
export function indexable(passage: string): string {
  const text = withJoins(passage);
  if (!NON_ASCII.test(text)) return withHumps(text);
  const spaced = fold(text).replace(WRAPPED, (lines) => {
    // In these scripts a line may end within a word.
    const run = lines.replace(/\s/g, '');
    const singles = Array.from(run).filter((one) => one === run || WORD_BY_ITSELF.test(one));
    return ` ${[...pairsOf(run), ...singles].join(' ')} `;
  });
  return withHumps(spaced);
}

/** A word of a query, and the terms that stand for it: letters, marks and digits only. */
export interface QueryWord {
  word: string;
  terms: string[];
}

/** The words that a query is about. Operators, quotes and other signs only separate them. */
export function wordsOf(query: string): QueryWord[] {
  const spaced = fold(query).replace(UNSPACED, ' $& ');
  const all = [...new Set(spaced.toLowerCase().match(/[\p{L}\p{N}][\p{L}\p{M}\p{N}]*/gu))];
  const telling = all.filter((word) => !FILLERS.has(word));
  let room = MAX_TERMS;
  return (telling.length > 0 ? telling : all).flatMap((word) => {
    const pairs = word.match(UNSPACED) ? pairsOf(word) : [];
    // 猫 in 猫が好き and 책 in 책을 are words, which a document may give another particle.
    const found = pairs.length > 0 ? [...pairs, ...(word.match(BEFORE_PARTICLE) ?? [])] : [word];
    const terms = [...new Set(found)].slice(0, room);
    room -= terms.length;
    return terms.length > 0 ? [{ word, terms }] : [];
  });
}

// Stands at each end of a heading, so that a phrase can ask for the whole of one.
const EDGE = '0edge0';
const NUMBERING = /^(?:Slide \d+[^:]*:|\d[\d.]*\)?) (?=\S)/;

/** Words as a phrase that matches only a whole heading. */
export const wholePhrase = (words: QueryWord[]) =>
  [EDGE, ...words.flatMap(({ terms }) => terms), EDGE].join(' ');

/** Headings as `wholePhrase` finds them, with or without their numbers. */
export const indexableTitles = (headings: string[]) =>
  [...new Set(headings.flatMap((heading) => [heading, heading.replace(NUMBERING, '')]))]
    .map((heading) => wholePhrase(wordsOf(heading)))
    .join(' ');
