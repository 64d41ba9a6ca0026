const MAX_TERMS = 48;
const NON_ASCII = /[^\t-~]/;
// Scripts that put no space between words, and Korean, which joins particles to them.
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}ー]+/gu;
const WORD_BY_ITSELF = /[\p{sc=Han}\p{sc=Hangul}]/u;
const LONE_IDEOGRAPH = /(?<!\p{sc=Han})\p{sc=Han}(?!\p{sc=Han})/gu;
// Accents, Hebrew and Arabic vowel signs, and what cannot be seen, such as a soft hyphen.
const ACCENTS = /[\u0300-\u036f\u0591-\u05bd\u064b-\u0652]|\p{Default_Ignorable_Code_Point}/gu;
// Letters that Unicode does not decompose, as people type them without the key.
const PLAIN: Record<string, string> = { ß: 'ss', æ: 'ae', œ: 'oe', ø: 'o', ł: 'l', đ: 'd', ı: 'i' };
const HUMP = /[a-z][A-Z][a-z]/;
const FILLERS = new Set(
  'a an and are as at be by can did do does for from how i in is it me my of on or s should t that the this to was we were what when where which who why will with you'.split(
    ' ',
  ),
);

function fold(text: string) {
  return text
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
  // A longer run is encoded data.
  const names = text.match(/\b[A-Z]?[a-z]{2,20}(?:[A-Z]{1,5}[a-z]{0,20}){1,6}\b/g) ?? [];
  const words = names.join(' ').replace(/(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])/g, ' ');
  return words ? `${text} ${words}` : text;
}

/**
 * Text as SQLite's tokenizer should see it. Unspaced scripts become overlapping pairs of
 * characters: a dictionary would take 北京市 for one word, and a search for 北京 would miss it.
 */
export function indexable(text: string): string {
  if (!NON_ASCII.test(text)) return withHumps(text);
  const spaced = fold(text).replace(UNSPACED, (run) => {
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
    // In 猫が好き, 猫 is a word, and a document may follow it with another particle.
    const found = pairs.length > 0 ? [...pairs, ...(word.match(LONE_IDEOGRAPH) ?? [])] : [word];
    const terms = [...new Set(found)].slice(0, room);
    room -= terms.length;
    return terms.length > 0 ? [{ word, terms }] : [];
  });
}
