const SYMBOLS: Record<string, string> = {
  '×': '*',
  '✕': '*',
  '·': '*',
  '⋅': '*',
  '∙': '*',
  '∗': '*',
  '÷': ' / ',
  '∕': '/',
  '⁄': '/',
  '−': '-',
  '–': '-',
  '‐': '-',
  '≤': '<=',
  '≥': '>=',
  '≠': '!=',
  π: 'pi',
  τ: 'tau',
  '【': '[',
  '】': ']',
  '、': ',',
};

// NFKC folds these into plain digits, which would turn 5² into 52 and 1½ into 11/2.
const RAISED = /[⁺⁻⁰¹²³⁴-⁹]+/g;
const FRACTION = /(?:(?<![\d.,])(\d+) ?)?([¼-¾⅐-⅞])/g;
// Only forms that differ in width or are a unit's sign. Others, such as ① and ₂, are refused later.
const SAME_MEANING = /[！-～µΩKÅ℃℉㎀-㏆]/g;

function asciiSigns(input: string): string {
  if (!/\P{ASCII}/u.test(input)) return input;
  return input
    .replace(/[\u200B-\u200F\u2060\uFEFF]/g, '')
    .replace(SAME_MEANING, (character) => character.normalize('NFKC'))
    .replace(RAISED, (digits) => `^(${digits.normalize('NFKC')})`)
    .replace(FRACTION, (_, whole: string | undefined, part: string) => {
      return `(${whole ? `${whole}+` : ''}${part.normalize('NFKC')})`;
    })
    .replace(/(?<=\d)[\u00A0\u2009\u202F](?=\d{3}(?!\d))/g, '_')
    .replace(/(?<=[πτ]|[°º](?![CF]\b))(?=[\p{L}\d])|(?<=\p{L})(?=[πτ])/gu, ' ')
    .replace(/[°º](?: ?([CF])\b)?/g, ' deg$1')
    .replace(/\P{ASCII}/gu, (character) => SYMBOLS[character] ?? character);
}

/** Leaves `2\frac{1}{2}` to be refused: it could be a product or two and a half. */
function plainLatex(input: string): string {
  if (!/[\\{]/.test(input)) return input;
  return (
    input
      .replace(/\\(?:left|right)(?=[()[\]])|\\(?=[%$])/g, '')
      .replace(/(?<!\})\^(?:\\circ\b|\{\\circ\})/g, '°')
      .replace(/\\(?:times|cdot)(?![a-z])/g, '*')
      .replace(/\\div(?![a-z])/g, '÷')
      .replace(/\\pi(?![a-z])/g, 'π')
      .replace(/(?<!\d\s{0,9})\\[dt]?frac(?=\{)/g, ' frac')
      .replace(/\\(?=sqrt|ln|log|exp|(?:arc)?(?:sin|cos|tan))/g, ' ')
      // Braces around commas hold a set, and are left to be refused.
      .replace(/\{(?![^{}]*,)/g, '(')
      .replaceAll('}', ')')
  );
}

/** `2x3` is a product, unless some `x3` stands alone, as a variable does. `0x3` is hexadecimal. */
function plainCrosses(input: string): string {
  if (!/\dx\d/.test(input) || /(?<!\d)x\d/.test(input)) return input;
  return input.replace(/(?<![\w.])(?!0x)[\d.]+(?:x[\d.]+)+/g, (text) =>
    text.replaceAll('x', ' x '),
  );
}

/** `5'11"` is feet and inches, and after degrees it is minutes and seconds of arc. */
function plainPrimes(input: string): string {
  if (!/\d['"′″’”]/.test(input)) return input;
  return (
    input
      .replace(/(?<=\d)(?:″|”|['′’]{2})/g, '"')
      .replace(/(?<=\d)[′’]/g, "'")
      .replace(
        /(?<=deg )([\d.]+)'(?: ?([\d.]+)")?/g,
        (_, minutes: string, seconds = '0') => `${minutes} arcmin ${seconds} arcsec`,
      )
      .replace(/(?<=\d)' ?(\d\d?(?:\.\d+)?)(?![\d./'])"?/g, ' ft $1 inch ')
      // Not `1'000`, nor `6'-2"`, which to a builder is a sum.
      .replace(/(?<=\d)'(?!-\d| ?[\d(])/g, ' ft ')
      .replace(/(?<=\d)"/g, ' inch ')
  );
}

/** Rewrites mathematical and full-width characters, LaTeX, and units of several words, in ASCII. */
export function plainSymbols(input: string): string {
  return plainPrimes(
    plainCrosses(asciiSigns(plainLatex(input)))
      .replace(/\bdeg(?:rees?)? (?:(C)(?:elsius)?|(F)(?:ahrenheit)?)\b/gi, (scale) => {
        return / c/i.test(scale) ? 'degC' : 'degF';
      })
      .replace(/\bfl\.? oz\b/g, 'floz')
      .replace(/\b(?:sq|square) ([a-z]+)/g, '$1^2')
      .replace(/\b(?:cu|cubic) ([a-z]+)/g, '$1^3')
      .replace(/ per (?=[A-Za-z])/g, '/')
      .replace(/\b(?:to|in|as) (?:an? )?(?:%(?! ?[\d(])|percent(?:age)?\b)/g, 'to pct')
      .replace(/(?<=\d) ?(?:percent|pct)\b/g, '%')
      .replace(/(?<![a-z])basis points?\b/gi, 'bp')
      .replace(/\b(?:to|in) (?:l|lit(?:er|re)s?) ?(?:\/| per) ?100 ?km\b/gi, 'to Lper100km')
      // NumPy's std and var are of a population, unlike those here.
      .replace(/\b(?:[Mm]ath|statistics|(?:np|numpy)(?!\.std|\.var))\.(?=[A-Za-z])/g, '')
      .replace(/\bPI\(\)/gi, 'pi')
      .trim()
      // Quoted arguments lose their quotes, so that derivative("x^2", "x") reads as it does elsewhere.
      .replace(/(^|[(,] ?)(["'])([^"']*)\2(?= ?(?:[,)]|$))/g, '$1$3')
      .replace(/(?<![=<>])= ?\??$/, ''),
  );
}
