import { refuse } from '../refusal.ts';
import { findUnit } from '../values/units.ts';
import type { Kind } from './kinds.ts';
import type { Token } from './tokens.ts';

const END: Token = { kind: 'end', text: '', spaced: true };
const MAX_DEPTH = 300;

/** A place in the tokens, and what the names before it mean. */
export class Cursor {
  #position = 0;
  #depth = 0;
  /** Variables so far. They hide units of the same name. */
  variables = new Map<string, Kind>();
  /** Whether a number has been given a unit, or converted to one. */
  usesUnits = false;
  /** A variable that stands where the unit of the same name could be meant. */
  hiddenUnit?: string;
  /** The functions that the input has defined. */
  readonly functions = new Set<string>();
  private readonly tokens: Token[];

  constructor(tokens: Token[]) {
    this.tokens = tokens;
  }

  peek(ahead = 0): Token {
    return this.tokens[this.#position + ahead] ?? END;
  }

  take(): Token {
    return this.tokens[this.#position++] ?? END;
  }

  /** Takes the next token if it is one of `texts`. */
  accept<Text extends string>(...texts: Text[]): Text | undefined {
    const next = this.peek().text;
    const found = texts.find((text) => text === next);
    if (found !== undefined) this.#position++;
    return found;
  }

  expect(text: string): void {
    if (this.accept(text) === undefined) this.fail(`"${text}"`);
  }

  fail(expected: string): never {
    const before = this.tokens.slice(Math.max(0, this.#position - 5), this.#position);
    const context = before.map(({ text, spaced }) => (spaced ? ' ' : '') + text).join('');
    const found = this.peek().kind === 'end' ? 'the end' : `"${this.peek().text.slice(0, 40)}"`;
    const place = context ? `after "${context.trim().slice(-60)}"` : 'at the start';
    refuse(`Expected ${expected} ${place}, but found ${found}.`);
  }

  /** Whether the token `ahead` is a unit, and not a variable or the function `min` or `sec`. */
  atUnit(ahead = 0): boolean {
    const { kind, text } = this.peek(ahead);
    if (kind !== 'name' || this.variables.has(text) || this.peek(ahead + 1).text === '(')
      return false;
    return findUnit(text) !== undefined;
  }

  /** Whether the next token is "to", or the "in" of "5 km in mi". In "5 in in cm", it is inches. */
  atConversion(): boolean {
    const { text } = this.peek();
    if (text !== 'in') return text === 'to';
    if (this.peek(1).text === 'in') return !this.atUnit(2);
    return this.peek(1).kind === 'name' && !/^(?:to|mod)$/.test(this.peek(1).text);
  }

  /** Runs `read` one level deeper. */
  nested<Result>(read: () => Result): Result {
    if (++this.#depth > MAX_DEPTH) refuse('The expression is nested too deeply.');
    const result = read();
    this.#depth--;
    return result;
  }

  /** Runs `read` with more variables. */
  binding<Result>(names: string[], read: () => Result): Result {
    const outer = this.variables;
    this.variables = new Map([...outer, ...names.map((name) => [name, undefined] as const)]);
    const result = read();
    this.variables = outer;
    return result;
  }
}
