const PLAIN: Record<string, string> = { ß: 'ss', ł: 'l', ø: 'o', đ: 'd', ı: 'i', æ: 'ae', œ: 'oe' };

/** A name without case, accents or punctuation, for comparing. */
export function fold(name: string): string {
  return name
    .toLowerCase()
    .normalize('NFKD')
    .replace(/[\u0300-\u036f.'’]/g, '')
    .replace(/[ßłøđıæœ]/g, (letter) => PLAIN[letter] ?? letter)
    .replace(/[^\p{L}\p{M}\p{N}]+/gu, ' ')
    .replace(/\bsaint /g, 'st ')
    .trim();
}

/** A folded name without the word for "city" or "district" that Chinese and Japanese may add. */
export const nameKey = (name: string) => fold(name).replace(/(?<=..)[市县区都]$/, '');

/** A name that keeps its accents, for the few that differ from another place's by nothing else. */
export const accentedKey = (name: string) => name.toLowerCase().normalize();

type Clues = [RegExp, string][];
const firstMatch = (clues: Clues, name: string) => clues.find(([clue]) => clue.test(name))?.[1];

const SCRIPTS = Object.entries({
  Hiragana: 'ja',
  Katakana: 'ja',
  Hangul: 'ko',
  Han: 'zh',
  Cyrillic: 'ru',
  Greek: 'el',
  Arabic: 'ar',
  Hebrew: 'he',
  Thai: 'th',
  Devanagari: 'hi',
  Bengali: 'bn',
  Tamil: 'ta',
  Telugu: 'te',
  Kannada: 'kn',
  Malayalam: 'ml',
  Gujarati: 'gu',
  Gurmukhi: 'pa',
  Sinhala: 'si',
  Georgian: 'ka',
  Armenian: 'hy',
  Ethiopic: 'am',
  Khmer: 'km',
  Lao: 'lo',
  Myanmar: 'my',
});
let scriptClues: Clues | undefined;

/** The language to search a name in. The geocoder sees only that language's names and main names. */
export function languageOfScript(name: string): string {
  if (/^[ -~]*$/.test(name)) return 'en';
  scriptClues ??= SCRIPTS.map(([script, code]) => [new RegExp(`\\p{sc=${script}}`, 'u'), code]);
  return firstMatch(scriptClues, name) ?? 'en';
}

const LETTERS: Clues = [
  [/[іїєґ]/, 'uk'],
  [/[ђјљњћџ]/, 'sr'],
  [/[پچژگکی]/, 'fa'],
  [/[ơưđ\u1ea0-\u1ef9]/, 'vi'],
  [/[ąćęłńśźż]|ów/, 'pl'],
  [/[ěřůňčšž]/, 'cs'],
  [/[ășț]/, 'ro'],
  [/[ığş]/, 'tr'],
  [/[őű]/, 'hu'],
  [/[æø]/, 'da'],
  [/å|borg$/, 'sv'],
  [/[äöüß]/, 'de'],
  [/[ãõ]/, 'pt'],
  [/[ñáíóú]/, 'es'],
  [/[àâçéèêëîôœ]/, 'fr'],
];

/** The language that a name's letters suggest, where its script has many. */
export const languageOfLetters = (name: string) => firstMatch(LETTERS, name.toLowerCase());

/** The main language of a country. */
export const languageOfCountry = (code: string) =>
  new Intl.Locale('und', { region: code }).maximize().language;
