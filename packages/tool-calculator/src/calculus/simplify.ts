import { decimalText } from '../numbers/digits.ts';
import { abs } from '../numbers/integers.ts';
import { ONE, Rational } from '../numbers/rational.ts';
import { refuse } from '../refusal.ts';
import { print } from '../syntax/print.ts';
import { type Node, binary, mapOperands, negative, number } from '../syntax/tree.ts';

/** A coefficient times powers of other expressions, which are keyed by their text. */
interface Term {
  coefficient: Rational;
  factors: Map<string, { base: Node; power: Rational }>;
}

const MINUS_ONE = ONE.negated();
const constant = (coefficient: Rational): Term => ({ coefficient, factors: new Map() });
const factor = (base: Node, power = ONE): Term => ({
  coefficient: ONE,
  factors: new Map([[print(base), { base, power }]]),
});

function times(a: Term, b: Term, exponent = 1n): Term {
  const factors = new Map(a.factors);
  for (const [key, { base, power }] of b.factors) {
    const scaled = power.times(Rational.of(exponent));
    const total = factors.get(key)?.power.plus(scaled) ?? scaled;
    if (total.n === 0n) factors.delete(key);
    else factors.set(key, { base, power: total });
  }
  return { coefficient: a.coefficient.times(b.coefficient.power(exponent)), factors };
}

function collect(terms: Term[]): Term[] {
  const like = new Map<string, Term>();
  for (const { coefficient, factors } of terms) {
    const powers = [...factors].map(([key, { power }]) => `${key}^${power.toString()}`);
    const key = powers.sort().join();
    like.set(key, {
      factors,
      coefficient: like.get(key)?.coefficient.plus(coefficient) ?? coefficient,
    });
  }
  return [...like.values()].filter(({ coefficient }) => coefficient.n !== 0n);
}

/** One term for a whole sum. Sums are not multiplied out. */
function asTerm(terms: Term[]): Term {
  return terms.length > 1 ? factor(sumNode(terms)) : (terms[0] ?? constant(Rational.of(0n)));
}

function raised(base: Term[], exponent: Term[]): Term {
  const { coefficient: power, factors } = asTerm(exponent);
  if (factors.size > 0 || abs(power.n) > 1000n * power.d) {
    return factor(binary(sumNode(base), '^', sumNode(exponent)));
  }
  // (x^2)^(1/2) is not x, so only whole powers reach inside.
  return power.d === 1n
    ? times(constant(ONE), asTerm(base), power.n)
    : factor(sumNode(base), power);
}

const scaled = (terms: Term[], by: Term) => terms.map((term) => times(term, by));

function termsOf(node: Node): Term[] {
  // Factors are put in any order, which a matrix product does not allow.
  if (node.kind === 'list') refuse('A derivative cannot calculate with lists or matrices.');
  if (node.kind === 'number') return collect([constant(Rational.parse(node.text))]);
  if (node.kind === 'derived') return termsOf(node.formula);
  if (node.kind === 'negative') return scaled(termsOf(node.operand), constant(MINUS_ONE));
  if (node.kind === 'call' && print(node) === 'ln(e)') return [constant(ONE)];
  if (node.kind !== 'binary' || !/^[-+*/^ ]$/.test(node.operator)) {
    return [factor(mapOperands(node, simplify))];
  }
  const [left, right] = [termsOf(node.left), termsOf(node.right)];
  if (node.operator === '+') return collect([...left, ...right]);
  if (node.operator === '-') return collect([...left, ...scaled(right, constant(MINUS_ONE))]);
  if (node.operator === '^') return collect([raised(left, right)]);
  return collect([times(asTerm(left), asTerm(right), node.operator === '/' ? -1n : 1n)]);
}

function powerNode(base: Node, { n, d }: Rational): Node {
  if (d !== 1n) return binary(base, '^', binary(number(abs(n)), '/', number(d)));
  return abs(n) === 1n ? base : binary(base, '^', number(abs(n)));
}

function termNode({ coefficient: { n, d }, factors }: Term, signed: boolean): Node {
  const decimal = abs(n) === 1n || d < 4n ? undefined : decimalText(Rational.of(abs(n), d), 12);
  const above = abs(n) === 1n ? [] : [number(decimal ?? abs(n))];
  const below = d === 1n || decimal ? [] : [number(d)];
  const namesFirst = [...factors.values()].sort(
    (a, b) => Number(b.base.kind === 'name') - Number(a.base.kind === 'name'),
  );
  for (const { base, power } of namesFirst)
    (power.n > 0n ? above : below).push(powerNode(base, power));
  const [first = number(1), ...rest] = above;
  const product = (a: Node, b: Node): Node => binary(a, '*', b);
  const top = rest.reduce(product, signed && n < 0n ? negative(first) : first);
  return below.length > 0 ? binary(top, '/', below.reduce(product)) : top;
}

function sumNode([first, ...rest]: Term[]): Node {
  if (!first) return number(0);
  return rest.reduce<Node>(
    (sum, term) => binary(sum, term.coefficient.n < 0n ? '-' : '+', termNode(term, false)),
    termNode(first, true),
  );
}

/** Folds constants, and gathers like terms and factors. */
export const simplify = (node: Node): Node =>
  node.kind === 'list'
    ? mapOperands(node, simplify)
    : node.kind === 'derived'
      ? simplify(node.formula)
      : sumNode(termsOf(node));
