import { refuse } from '../refusal.ts';
import { separatorCheck, ungroup } from './commas.ts';
import { refuseDates } from './dates.ts';
import { MONEY, plainAmounts, plainBasisPoints } from './money.ts';
import { plainSymbols } from './symbols.ts';

interface Bracket {
  /** `[` for a list, the function's name for a call, and empty where it only groups. */
  opener: string;
  hasComma: boolean;
}

/** One piece of the input. */
export interface Token {
  kind: 'number' | 'name' | 'symbol' | 'end';
  text: string;
  /** Whether white space comes before it. */
  spaced: boolean;
  /** A number that had a currency sign. */
  money?: boolean;
  /** The innermost bracket that is open before it. */
  within?: Bracket;
}

const MAX_DEPTH = 100;
const DIGITS = String.raw`\d+(?:_\d+)*`;
const NUMBER = new RegExp(
  String.raw`0x[\da-f]+|0b[01]+|0o[0-7]+|(?:${DIGITS}(?:\.(?![*/^])(?:${DIGITS})?)?|\.\d+)(?:e[+-]?\d+)?`,
  'iy',
);
const WITH_COMMAS = /\d[\d.]*(?:,\d[\d.]*)+(?:e[+-]?\d+)?/iy;
const NAME = /[\p{L}_][\p{L}\d_]*/uy;
const SYMBOL = /\*\*|\/\/|[=<>]=|!=(?!=)|\.[*/^]|[-+*/^%!()[\],;=<>√∛]/y;
const SPACE = /\s*/y;
const WORDS = /^(?:mod|of|off|to|in)$/;

const HINTS: [RegExp, string][] = [
  [/\p{Sc}/u, 'Write the amount as a plain number, such as 1200 or 5 million.'],
  [/\{/, 'Write a list in [ ], and numbers without commas.'],
  [/[|&]/, 'Use abs(x), bitor(a, b) or bitand(a, b).'],
  [/['"]/, 'Use transpose(a), derivative(f(x), x), or the units ft and in.'],
  [/:/, 'Write a duration as 1 h 30 min, and a range as seq(1, 10).'],
  [/\\/, 'That LaTeX is not read. Write plain text such as 2 + sqrt(2)/3.'],
];

const endsOperand = ({ kind, text }: Token) => kind !== 'symbol' || /[)\]!%]$/.test(text);

/** The function that `bracket` calls, or nothing. */
function callee(before: Token | undefined, bracket: Token): string {
  if (before?.kind !== 'name') return '';
  return !WORDS.test(before.text) || (before.text === 'mod' && !bracket.spaced) ? before.text : '';
}

/** Splits the input into tokens. */
export function tokenize(raw: string): Token[] {
  const plain = plainSymbols(raw);
  refuseDates(plain);
  const input = plainBasisPoints(plainAmounts(plain));
  if (/\d!= ?\d/.test(input)) refuse('"!=" could follow a factorial. Write a! == b, or a != b.');
  if (/\dB ?\* ?[\d.]+ ?(?:byte|bit)/.test(input)) refuse('B is the byte. Write 7 billion for 7B.');
  const checkSeparators = separatorCheck(input);
  const tokens: Token[] = [];
  const open: Bracket[] = [];
  let position = 0;
  let checkedTo = 0;
  /** Moves past `pattern` and gives its text, which is empty if it does not come next. */
  function take(pattern: RegExp): string {
    const start = position;
    pattern.lastIndex = start;
    if (pattern.test(input)) position = pattern.lastIndex;
    return input.slice(start, position);
  }

  function numeral(): string {
    const start = position;
    const commas = position < checkedTo ? '' : take(WITH_COMMAS);
    if (!commas) return take(NUMBER);
    const opener = open.at(-1)?.opener;
    if (!opener) {
      if (open.at(-2)?.opener && input[start - 1] === '(' && input[position] === ')') {
        refuse(`(${commas.slice(0, 40)}) could be one number or several. Write a list in [ ].`);
      }
      return ungroup(commas);
    }
    checkSeparators(commas, opener);
    checkedTo = position;
    position = start;
    return take(NUMBER);
  }

  function next(spaced: boolean): Token {
    const within = open.at(-1);
    const symbol = take(SYMBOL);
    if (symbol) return { kind: 'symbol', text: symbol === '**' ? '^' : symbol, spaced, within };
    const money = input[position] === MONEY;
    if (money) position++;
    const digits = numeral().replaceAll('_', '').toLowerCase();
    if (digits) return { kind: 'number', text: digits, spaced, within, money };
    const word = take(NAME);
    if (word) return { kind: 'name', text: word, spaced, within };
    const character = String.fromCodePoint(input.codePointAt(position) ?? 0);
    const hint = HINTS.find(([pattern]) => pattern.test(character))?.[1];
    return refuse(`Cannot read ${JSON.stringify(character)}. ${hint ?? 'Write plain arithmetic.'}`);
  }

  for (let last: Token | undefined; ;) {
    const space = take(SPACE);
    if (position >= input.length) return tokens;
    const token = next(space !== '');
    const { text } = token;
    // A line break ends a statement, unless the line stops at an operator or inside brackets.
    if (open.length === 0 && /[\r\n]/.test(space) && last && endsOperand(last)) {
      if (/^[-+]$/.test(text)) refuse(`A line starts with "${text}". Join the lines, or use ";".`);
      tokens.push({ kind: 'symbol', text: ';', spaced: true });
    }
    if (text === '(' || text === '[') {
      open.push({ opener: text === '[' ? text : callee(last, token), hasComma: false });
    }
    if (text === ')' || text === ']') open.pop();
    if (text === ',' && token.within) token.within.hasComma = true;
    if (open.length > MAX_DEPTH) refuse(`Brackets may nest ${MAX_DEPTH} deep at most.`);
    tokens.push((last = token));
  }
}
