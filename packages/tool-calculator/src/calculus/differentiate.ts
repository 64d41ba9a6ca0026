import { refuse } from '../refusal.ts';
import { parse } from '../syntax/parse.ts';
import { print } from '../syntax/print.ts';
import { type Node, mapOperands, namesIn, number, substitute } from '../syntax/tree.ts';

/** Derivatives of functions of `u`, before the chain rule. */
const SLOPES = new Map(
  Object.entries({
    sqrt: '1 / (2 * sqrt(u))',
    cbrt: '1 / (3 * cbrt(u)^2)',
    exp: 'exp(u)',
    ln: '1 / u',
    log: '1 / u',
    log10: '1 / (u * ln(10))',
    log2: '1 / (u * ln(2))',
    abs: 'u / abs(u)',
    sin: 'cos(u)',
    cos: '-sin(u)',
    tan: 'sec(u)^2',
    cot: '-csc(u)^2',
    sec: 'sec(u) * tan(u)',
    csc: '-csc(u) * cot(u)',
    asin: '1 / sqrt(1 - u^2)',
    acos: '-1 / sqrt(1 - u^2)',
    atan: '1 / (1 + u^2)',
    sinh: 'cosh(u)',
    cosh: 'sinh(u)',
    tanh: '1 / cosh(u)^2',
    asinh: '1 / sqrt(u^2 + 1)',
    acosh: '1 / sqrt(u^2 - 1)',
    atanh: '1 / (1 - u^2)',
    erf: '2 * exp(-u^2) / sqrt(pi)',
  }),
);

/** Functions of `u` and `v`, in terms of others. */
const REWRITES = new Map(Object.entries({ log: 'ln(u) / ln(v)', pow: 'u^v', root: 'u^(1 / v)' }));

/** Derivatives of operators, where `du` and `dv` are those of the operands. */
const RULES = new Map(
  Object.entries({
    '+': 'du + dv',
    '-': 'du - dv',
    '*': 'du * v + u * dv',
    ' ': 'du * v + u * dv',
    '/': '(du * v - u * dv) / v^2',
    '^': 'u^v * (dv * ln(u) + v * du / u)',
  }),
);
const BY_CONSTANT = new Map(Object.entries({ '/': 'du / v', '^': 'v * u^(v - 1) * du' }));

const fill = (rule: string, parts: Record<string, Node>) =>
  substitute(parse(rule).result, new Map(Object.entries(parts)));

/** The derivative of `node` with respect to `variable`, not yet simplified. */
export function differentiate(node: Node, variable: string): Node {
  const slope = (operand: Node) => differentiate(operand, variable);
  const varies = (operand: Node) => namesIn(operand).has(variable);
  if (node.kind === 'list') return mapOperands(node, slope);
  if (!varies(node)) return number(0);
  if (node.kind === 'name') return number(1);
  if (node.kind === 'derived') return slope(node.formula);
  if (node.kind === 'negative' || node.kind === 'percent') return mapOperands(node, slope);
  if (node.kind === 'binary') {
    const { operator, left: u, right: v } = node;
    const rule = (varies(v) ? undefined : BY_CONSTANT.get(operator)) ?? RULES.get(operator);
    if (rule) return fill(rule, { u, v, du: slope(u), dv: slope(v) });
  }
  if (node.kind === 'call') {
    const [u, v, extra] = node.args;
    const rule = (v ? REWRITES : SLOPES).get(node.name);
    if (rule && u && !v) return fill(`(${rule}) * du`, { u, du: slope(u) });
    if (rule && u && v && !extra) return slope(fill(rule, { u, v }));
  }
  return refuse(`There is no rule to differentiate ${print(node).slice(0, 100)}.`);
}
