import { expand } from './calculus/expand.ts';
import { simplify } from './calculus/simplify.ts';
import { run } from './evaluate.ts';
import { checkMoneyUnits } from './money-units.ts';
import { takeNotes } from './notes.ts';
import { setWorkingDigits } from './numbers/ball.ts';
import type { Written } from './numbers/digits.ts';
import { TooLarge, Undecided, refuse } from './refusal.ts';
import { parse } from './syntax/parse.ts';
import { print, printProgram } from './syntax/print.ts';
import type { Program } from './syntax/tree.ts';
import { checkLength, writeValue } from './values/write.ts';

/** What the worker is asked. */
export interface Question {
  expression: string;
  /** Significant digits of a rounded result. */
  digits: number;
}

/** What the worker answers. */
export interface Answer {
  /** The input as it was read. */
  reading: string;
  result: string;
  /** Whether `result` is the value itself. If not, it is the value correctly rounded. */
  exact: boolean;
  /** The value as a fraction, or in terms of roots, pi and e. */
  exactForm?: string;
  notes: string[];
}

/** Digits kept beyond those asked for, in each attempt. */
const GUARD_DIGITS = [20, 200, 1200];
const READING_CHARACTERS = 1500;

function calculate(program: Program, digits: number): Written {
  let question = '';
  for (const guard of GUARD_DIGITS) {
    setWorkingDigits(digits + guard);
    try {
      const value = run(program);
      checkMoneyUnits(program, value);
      return writeValue(value, { digits, final: guard === GUARD_DIGITS.at(-1) });
    } catch (error) {
      if (!(error instanceof Undecided)) throw error;
      question = error.message;
    }
  }
  return refuse(
    `Even ${digits + Math.max(...GUARD_DIGITS)} digits of working precision cannot establish ` +
      `${question}. Simplify the expression, or round the values that it compares.`,
  );
}

function solve({ expression, digits }: Question): Answer {
  const program = parse(expression);
  const expanded = expand(program);
  const { text, exact, form }: Written = expanded.isFormula
    ? { text: print(simplify(expanded.result)), exact: true }
    : calculate(expanded, digits);
  checkLength(text.length);
  const full = printProgram(program);
  const long = full.length > READING_CHARACTERS;
  const reading = long ? `${full.slice(0, READING_CHARACTERS - 200)} … ${full.slice(-200)}` : full;
  return { reading, result: text, exact, ...(form && { exactForm: form }), notes: takeNotes() };
}

/** Answers one question, or throws a `ToolError` that says why it cannot. */
export function answer(question: Question): Answer {
  takeNotes();
  try {
    return solve(question);
  } catch (error) {
    // A RangeError is V8's own limit on the stack or on one BigInt.
    if (!(error instanceof TooLarge || error instanceof RangeError)) throw error;
    return refuse('A number or formula in this calculation is too large to work with exactly.');
  }
}
