// The tightest levels of the grammar: numbers, calls, lists, powers and units.
import { FUNCTIONS } from '../functions/index.ts';
import { note } from '../notes.ts';
import { refuse } from '../refusal.ts';
import { findUnit } from '../values/units.ts';
import type { Cursor } from './cursor.ts';
import { refuseDialect } from './dialects.ts';
import type { Token } from './tokens.ts';
import { type Node, binary, call, name, namesIn, negative, number, substitute } from './tree.ts';

/** Reads a whole expression. It is passed in, as brackets lead back to the top of the grammar. */
export type Read = (cursor: Cursor) => Node;

/** Operators that are words. "in" is one too, but also a unit. */
export const KEYWORDS = /^(?:mod|of|off|to)$/;

/** Whether the token `ahead` can begin an operand. */
export function atOperand(cursor: Cursor, ahead = 0): boolean {
  const { kind, text } = cursor.peek(ahead);
  if (kind === 'name') return !KEYWORDS.test(text) && !(ahead === 0 && cursor.atConversion());
  return kind === 'number' || /^[([√∛]$/.test(text);
}

function items(cursor: Cursor, read: Read): Node[] {
  const nodes: Node[] = [];
  if (/^[)\]]$/.test(cursor.peek().text)) return nodes;
  do {
    // Most entries of a long list are a bare number, which needs no descent through the grammar.
    const { kind, money } = cursor.peek();
    const bare = kind === 'number' && !money && cursor.peek(1).text === ',';
    nodes.push(bare ? number(cursor.take().text) : read(cursor));
  } while (cursor.accept(','));
  return nodes;
}

function list(cursor: Cursor, read: Read): Node {
  const rows: Node[] = [];
  do rows.push({ kind: 'list', items: items(cursor, read) });
  while (cursor.accept(';'));
  cursor.expect(']');
  return rows.length === 1 && rows[0] ? rows[0] : { kind: 'list', items: rows };
}

/** The second argument of the call that has just opened, so that `t` is not taken for tonnes. */
function secondArgument(cursor: Cursor): string[] {
  for (let ahead = 0, depth = 0; depth >= 0 && cursor.peek(ahead).kind !== 'end'; ahead++) {
    const { text } = cursor.peek(ahead);
    if (text === ',' && depth === 0) return [cursor.peek(ahead + 1).text];
    depth += /^[([]$/.test(text) ? 1 : /^[)\]]$/.test(text) ? -1 : 0;
  }
  return [];
}

/** Whether the name just taken follows a number or continues a unit, as h does in `5 km/h`. */
function inUnitPlace(cursor: Cursor): boolean {
  if (cursor.peek(-2).kind === 'number' || cursor.atUnit(-2)) return true;
  const slash = cursor.peek(-2).text === '(' ? -3 : -2;
  return cursor.peek(slash).text === '/' && !cursor.peek(slash).spaced && cursor.atUnit(slash - 1);
}

function derivative(cursor: Cursor, read: Read): Node {
  const { hiddenUnit } = cursor;
  const args = cursor.binding(secondArgument(cursor), () => items(cursor, read));
  // In a formula, any letter may be a symbol and not a unit.
  cursor.hiddenUnit = hiddenUnit;
  cursor.expect(')');
  return { kind: 'call', name: 'derivative', args };
}

function named(cursor: Cursor, text: string, read: Read): Node {
  const own = cursor.functions.has(text);
  const builtIn = FUNCTIONS.get(text.toLowerCase())?.name;
  const isFactor =
    !own && !builtIn && (cursor.variables.has(text) || /^(?:pi|tau|e|i)$/.test(text));
  if (cursor.variables.has(text) && findUnit(text) && inUnitPlace(cursor)) cursor.hiddenUnit = text;
  if (isFactor || !cursor.accept('(')) return name(text);
  if (!own && text === 'derivative') return derivative(cursor, read);
  const args = items(cursor, read);
  cursor.expect(')');
  if (own) return { kind: 'call', name: text, args };
  refuseDialect(text, args, (word) => cursor.variables.has(word));
  const [a, b, c, extra] = args;
  // LaTeX's \frac{a}{b}, and Python's pow(base, exponent, modulus).
  if (text === 'frac' && a && !b && cursor.peek().text === '(') {
    return binary(a, '/', primary(cursor, read));
  }
  if (text === 'pow' && a && b && c && !extra) return binary(binary(a, '^', b), 'mod', c);
  return { kind: 'call', name: builtIn ?? text, args };
}

function primary(cursor: Cursor, read: Read): Node {
  const { kind, text, money } = cursor.peek();
  if (!atOperand(cursor) && !/^(?:mod|in)$/.test(text)) cursor.fail('a number');
  cursor.take();
  if (kind === 'number') return { kind, text, money };
  if (kind === 'name') return named(cursor, text, read);
  if (text === '[') return list(cursor, read);
  if (text !== '(') return call(text === '√' ? 'sqrt' : 'cbrt', signedPower(cursor, read));
  const inner = read(cursor);
  cursor.expect(')');
  return inner;
}

/** Whether the `%` that comes next is a percent sign, and not the remainder operator. */
function atPercent(cursor: Cursor): boolean {
  const [sign, after, beyond] = [cursor.peek(), cursor.peek(1), cursor.peek(2)];
  if (sign.text !== '%') return false;
  if (after.text === 'x' && beyond.kind === 'number') return true;
  if (atOperand(cursor, 1)) {
    const likeProduct = after.text === '(' && cursor.peek(3).text === ')';
    if (sign.spaced || !(after.spaced || likeProduct)) return false;
    refuse('That "%" could be a percentage or a remainder. Write "a% of b" or "a mod b".');
  }
  if (after.text !== '-' || beyond.spaced) return true;
  if (sign.spaced) return false;
  return refuse('"%-" could be a percentage or a remainder. Write "a% - b" or "a mod -b".');
}

function postfix(cursor: Cursor, read: Read): Node {
  let operand = primary(cursor, read);
  if (cursor.accept('!')) operand = { kind: 'factorial', operand };
  if (cursor.peek().text === '!') refuse('"!!" is ambiguous. Write (n!)!, or the product in full.');
  if (cursor.peek().text === 'bp' && cursor.atUnit()) {
    cursor.take();
    note('A basis point is 0.01%.');
    return { kind: 'percent', operand: binary(operand, '/', number(100)) };
  }
  if (!atPercent(cursor)) return operand;
  cursor.take();
  return { kind: 'percent', operand };
}

function signedPower(cursor: Cursor, read: Read): Node {
  return cursor.nested(() => {
    const sign = cursor.accept('-', '+');
    if (sign) return sign === '-' ? negative(signedPower(cursor, read)) : signedPower(cursor, read);
    const base = postfix(cursor, read);
    const operator = cursor.accept('^', '.^');
    return operator ? binary(base, operator, signedPower(cursor, read)) : base;
  });
}

/** In `J/(g degC)` and `degC/min`, a degree is a change of temperature. */
function withChanges(unit: Node): Node {
  if (unit.kind !== 'binary' || unit.operator !== '/') return unit;
  const changes = [...namesIn(unit)].flatMap((written) => {
    const scale = /^deg([CF])$/.exec(findUnit(written)?.name ?? '')?.[1];
    return scale ? [[written, name(`delta${scale}`)] as const] : [];
  });
  return substitute(unit, new Map(changes));
}

/** `kg m/s^2`. It binds as one, so that `100 km / 50 km/h` is a time. */
export function unitPhrase(cursor: Cursor, read: Read): Node {
  cursor.usesUnits = true;
  let unit = signedPower(cursor, read);
  for (let divided = false; ;) {
    const { text, spaced } = cursor.peek();
    const unitFollows = cursor.atUnit(1) || (cursor.peek(1).text === '(' && cursor.atUnit(2));
    const joined = cursor.atUnit() && !cursor.atConversion();
    if (!joined && !(unitFollows && (text === '/' || (text === '*' && !spaced))))
      return withChanges(unit);
    if (divided && text !== '/') refuse('Units after "/" need brackets, as in J/(kg K).');
    if (!joined) cursor.take();
    divided = text === '/';
    unit = binary(unit, divided ? '/' : ' ', signedPower(cursor, read));
  }
}

/** `2 million` binds as one, except in `1/2 million`, which could be half a million. */
function scaled(cursor: Cursor, amount: Node): Node {
  const slash = cursor.peek(-2);
  const inFraction = slash.text === '/' && !slash.spaced && cursor.peek(-3).kind === 'number';
  if (amount.kind !== 'number' || inFraction || cursor.peek(1).text === '^') return amount;
  const word = cursor.accept('thousand', 'million', 'billion', 'trillion');
  return word ? binary(amount, '*', name(word)) : amount;
}

/** `10 choose 3`. The cursor is at the word, and `before` is the token before `n`. */
function choice(cursor: Cursor, n: Node, before: Token, read: Read): Node {
  const word = cursor.take().text;
  const k = signedPower(cursor, read);
  if ([before, cursor.peek()].some(({ text, spaced }) => /^[-+*/]$/.test(text) && !spaced)) {
    refuse(`Ambiguous: write (n - 1) ${word} k or n - (1 ${word} k).`);
  }
  return call(word === 'nPr' ? 'permutations' : 'combinations', n, k);
}

/** An operand with its sign, power and unit. `5 ft 3 in` is the sum of its parts. */
export function operand(cursor: Cursor, read: Read): Node {
  const sign = cursor.accept('-', '+');
  if (sign) {
    const rest = cursor.nested(() => operand(cursor, read));
    return sign === '-' ? negative(rest) : rest;
  }
  if (cursor.atUnit()) return signedPower(cursor, read);
  const [before, { money }] = [cursor.peek(-1), cursor.peek()];
  let amount = scaled(cursor, signedPower(cursor, read));
  if (/^(?:choose|nCr|nPr)$/.test(cursor.peek().text)) return choice(cursor, amount, before, read);
  if (money && cursor.atUnit() && !cursor.atConversion()) {
    refuse(
      `"${cursor.peek().text}" after money is unclear. Write a price as $5/kg, and a large amount as $5k or $5 million.`,
    );
  }
  const [slash, divisor] = [cursor.peek(), cursor.peek(1)];
  const tight = slash.text === '/' && !slash.spaced && !divisor.spaced;
  // "1/2 cup" is half a cup, but "100/4 s" is as likely to be a rate, and "1/50 Hz" a period.
  if (tight && amount.kind === 'number' && divisor.kind === 'number' && cursor.atUnit(2)) {
    const [a, b, unit] = [amount.text, divisor.text, cursor.peek(2).text];
    if ((Number(a) >= Number(b) && !unit.startsWith('deg')) || /Hz|ohm|Ω/.test(unit)) {
      refuse(
        `Write (${a}/${b}) ${unit} or ${a}/(${b} ${unit}): "${a}/${b} ${unit}" could be either.`,
      );
    }
    cursor.take();
    amount = binary(amount, '/', number(cursor.take().text));
  }
  if (!cursor.atUnit() || (cursor.atConversion() && amount.kind !== 'number')) return amount;
  const first = cursor.peek().text;
  let result = binary(amount, ' ', unitPhrase(cursor, read));
  while (cursor.peek().kind === 'number' && cursor.atUnit(1) && cursor.peek(1).text !== first) {
    const part = number(cursor.take().text);
    result = binary(result, '+', binary(part, ' ', unitPhrase(cursor, read)));
  }
  return result;
}
