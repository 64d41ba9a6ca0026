const SYMBOLS: Record<string, string> = {
  '×': '*',
  '✕': '*',
  '·': '*',
  '⋅': '*',
  '∙': '*',
  '∗': '*',
  '÷': '/',
  '∕': '/',
  '⁄': '/',
  '−': '-',
  '–': '-',
  '‐': '-',
  '≤': '<=',
  '≥': '>=',
  '≠': '!=',
  π: ' pi ',
  τ: ' tau ',
  '【': '[',
  '】': ']',
  '、': ',',
};

// NFKC folds these into plain digits, which would turn 5² into 52 and 1½ into 11/2.
const RAISED = /[⁺⁻]?[⁰¹²³⁴-⁹]+/g;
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
    .replace(/[°º] ?([CF])\b|[°º]/g, (_, scale: string | undefined) => ` deg${scale ?? ' '}`)
    .replace(/\P{ASCII}/gu, (character) => SYMBOLS[character] ?? character);
}

/** Rewrites mathematical and full-width characters, and units of several words, in ASCII. */
export function plainSymbols(input: string): string {
  return (
    asciiSigns(input)
      .replace(/\bdeg(?:rees?)? (?:(C)(?:elsius)?|(F)(?:ahrenheit)?)\b/gi, (scale) => {
        return / c/i.test(scale) ? 'degC' : 'degF';
      })
      .replace(/\bfl\.? oz\b/g, 'floz')
      .replace(/\b(?:sq|square) ([a-z]+)/g, '$1^2')
      .replace(/\b(?:cu|cubic) ([a-z]+)/g, '$1^3')
      .replace(/ per (?=[A-Za-z])/g, '/')
      .replace(/\b[Mm]ath\.(?=[A-Za-z])/g, '')
      .trim()
      // Quoted arguments lose their quotes, so that derivative("x^2", "x") reads as it does elsewhere.
      .replace(/(^|[(,] ?)(["'])([^"']*)\2(?= ?(?:[,)]|$))/g, '$1$3')
      .replace(/(?<![=<>])= ?\??$/, '')
  );
}
