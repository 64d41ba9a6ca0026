// Each oracle here shares no code with the calculator.
import { isToolError } from '@plugdeck/core';
import { Decimal } from 'decimal.js';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { answer } from './answer.ts';

const runs = (numRuns: number) => ({ seed: 2027, numRuns });
const ask = (expression: string, digits = 20) => answer({ expression, digits });
const Wide = Decimal.clone({ precision: 120 });

interface Case {
  text: string;
  n: bigint;
  d: bigint;
}

const decimal = fc
  .tuple(fc.bigInt(-(10n ** 25n), 10n ** 25n), fc.nat(30))
  .map(([n, places]) => ({ text: `(${n}e-${places})`, n, d: 10n ** BigInt(places) }));

function operate([a, sign, b]: [Case, string, Case]): Case {
  const text = `(${a.text} ${sign} ${b.text})`;
  if (sign === '*') return { text, n: a.n * b.n, d: a.d * b.d };
  if (sign === '/') return b.n === 0n ? a : { text, n: a.n * b.d, d: a.d * b.n };
  return { text, n: a.n * b.d + (sign === '+' ? b.n : -b.n) * a.d, d: a.d * b.d };
}

const { arithmetic } = fc.letrec<{ arithmetic: Case }>((tie) => ({
  arithmetic: fc.oneof(
    { maxDepth: 4 },
    decimal,
    fc
      .tuple(tie('arithmetic'), fc.constantFrom('+', '-', '*', '/'), tie('arithmetic'))
      .map(operate),
    fc
      .tuple(decimal, fc.bigInt(0n, 5n))
      .map(([{ text, n, d }, k]) => ({ text: `${text}^${k}`, n: n ** k, d: d ** k })),
  ),
}));

test('arithmetic is exact when it says so, and within half a last digit when not', async () => {
  const size = (n: bigint) => (n < 0n ? -n : n);
  const property = fc.property(
    arithmetic,
    fc.integer({ min: 1, max: 40 }),
    ({ text, n, d }, digits) => {
      const { result, exact } = ask(text, digits);
      const [mantissa = '', power = 0] = result.split('e');
      const [whole, part = ''] = mantissa.split('.');
      const shown = BigInt(whole + part);
      const exponent = Number(power) - part.length;
      const [up, down] = [
        10n ** BigInt(Math.max(exponent, 0)),
        10n ** BigInt(Math.max(-exponent, 0)),
      ];
      // The error, in units of the last digit shown, is gap / unit.
      const [gap, unit] = [size(shown * up * d - n * down), size(up * d)];
      const dropped = BigInt(Math.max(0, digits - size(shown).toString().length));
      expect(exact ? gap === 0n : 2n * gap * 10n ** dropped <= unit).toBe(true);
    },
  );
  await fc.assert(property, runs(400));
});

test('integer powers and remainders agree with BigInt', async () => {
  const property = fc.property(
    fc.bigInt(-999n, 999n),
    fc.bigInt(0n, 300n),
    fc.bigInt(1n, 10n ** 20n),
    (a, b, m) => {
      expect(ask(`(${a})^${b}`).result).toBe(`${a ** b}`);
      expect(ask(`(${a})^${b} mod ${m}`).result).toBe(`${((a ** b % m) + m) % m}`);
    },
  );
  await fc.assert(property, runs(100));
});

const argument = (least: number, most: number, signed = true) =>
  fc
    .tuple(
      fc.integer({ min: 1e8, max: 1e9 - 1 }),
      fc.integer({ min: least, max: most }),
      fc.boolean(),
    )
    .map(([digits, power, minus]) => `${signed && minus ? '-' : ''}0.${digits}e${power}`);

test.each([
  ['sin', argument(-20, 30)],
  ['cos', argument(-20, 30)],
  ['tan', argument(-20, 1)],
  ['asin', argument(-20, 0)],
  ['acos', argument(-20, 0)],
  ['atan', argument(-20, 20)],
  ['exp', argument(-20, 12)],
  ['ln', argument(-300, 300, false)],
  ['sqrt', argument(-300, 300, false)],
  ['cbrt', argument(-300, 300)],
  ['sinh', argument(-30, 2)],
  ['tanh', argument(-30, 2)],
  ['asinh', argument(-30, 30)],
  ['atanh', argument(-30, 0)],
] as const)('%s is correctly rounded, by decimal.js', async (name, values) => {
  const property = fc.property(values, fc.integer({ min: 10, max: 50 }), (x, digits) => {
    const expected = new Wide(x)[name]().toSignificantDigits(digits);
    expect(new Wide(ask(`${name}(${x})`, digits).result).toString()).toBe(expected.toString());
  });
  await fc.assert(property, runs(15));
});

test('cancellation costs no digits', async () => {
  const property = fc.property(argument(0, 2, false), fc.nat(900), (x, power) => {
    const expected = new Wide(x).ln().toSignificantDigits(20).toString();
    expect(new Wide(ask(`ln(${x}) + 1e${power} - 1e${power}`).result).toString()).toBe(expected);
  });
  await fc.assert(property, runs(10));
});

test('gamma keeps its reflection formula', async () => {
  const property = fc.property(argument(-3, 2), (x) => {
    expect(ask(`x = ${x}; gamma(x) * gamma(1 - x) * sin(pi * x) / pi`, 40).result).toBe('1');
  });
  await fc.assert(property, runs(10));
});

const { formula } = fc.letrec<{ formula: string }>((tie) => ({
  formula: fc.oneof(
    { maxDepth: 3 },
    fc.constantFrom('x', 'x', '2', '0.3', '-x'),
    fc
      .tuple(tie('formula'), fc.constantFrom('+', '-', '*', '/', '^'), tie('formula'))
      .map((parts) => `(${parts[0]}) ${parts[1]} (${parts[2]})`),
    fc
      .tuple(
        fc.constantFrom(
          ...'sqrt cbrt exp ln log10 log2 abs sin cos tan cot sec csc asin acos atan sinh cosh tanh asinh acosh atanh erf'.split(
            ' ',
          ),
        ),
        tie('formula'),
      )
      .map(([name, inner]) => `${name}(${inner})`),
  ),
}));

/** The answer, or `undefined` if the calculator refuses. Any other error fails the test. */
function attempt(expression: string, digits?: number) {
  try {
    return ask(expression, digits);
  } catch (error) {
    if (isToolError(error)) return undefined;
    throw error;
  }
}

test('derivatives agree with difference quotients', async () => {
  const property = fc.property(formula, fc.constantFrom('0.37', '1.61'), (f, x) => {
    const slope = attempt(`derivative(${f}, x, ${x})`);
    fc.pre(slope !== undefined && !slope.notes.join().includes('complex'));
    const quotient = ask(
      `f(x) = ${f}; abs((f(${x} + 1e-15) - f(${x} - 1e-15)) / 2e-15 - (${slope.result})) / (1 + abs(${slope.result})) + 1`,
    );
    expect(Number(quotient.result)).toBeCloseTo(1, 12);
  });
  await fc.assert(property, runs(120));
});

test('a matrix times its inverse is the identity, and det follows the rule of Sarrus', async () => {
  const row = fc.tuple(...[0, 0, 0].map(() => fc.integer({ min: -2, max: 2 })));
  const property = fc.property(fc.tuple(row, row, row), (rows) => {
    const diagonal = (start: number, step: number) =>
      rows.reduce((product, cells, i) => product * (cells[(start + i * step) % 3] ?? NaN), 1);
    const det = [0, 1, 2].reduce((sum, start) => sum + diagonal(start, 1) - diagonal(start, 2), 0);
    const a = `a = ${JSON.stringify(rows)};`;
    expect(ask(`${a} det(a)`).result).toBe(`${det}`);
    expect(attempt(`${a} a * inv(a) == identity(3)`)?.result).toBe(det === 0 ? undefined : 'true');
  });
  await fc.assert(property, runs(100));
});

const PIECES =
  '1 2 0 7 0.5 1e3 , , ( ( ) ) [ ] ; + + - - * / / ^ % ! = == < x pi i m s in to of off mod deg degC km sqrt( max( det( round( derivative( f( ² ½ √ × . " \n'.split(
    ' ',
  );

test('any input gets an answer or a refusal, and its reading gives the same answer', async () => {
  const piece = fc.tuple(fc.constantFrom(...PIECES), fc.constantFrom('', ' '));
  const soup = fc.array(piece, { maxLength: 9 }).map((pieces) => pieces.flat().join(''));
  const property = fc.property(
    fc.oneof(soup, soup, soup, fc.string({ unit: 'binary' })),
    (input) => {
      const first = attempt(input);
      expect(first && ask(first.reading).result).toBe(first?.result);
    },
  );
  await fc.assert(property, runs(5000));
});
