// The loosest levels of the grammar: statements, comparisons, conversions, sums and products.
import { FUNCTIONS } from '../functions/index.js';
import { refuse } from '../refusal.js';
import { Cursor } from './cursor.js';
import { KEYWORDS, atOperand, operand, unitPhrase } from './operands.js';
import { print } from './print.js';
import { tokenize } from './tokens.js';
import {
  type Assignment,
  type Node,
  type Operator,
  type Program,
  binary,
  call,
  name,
  number,
} from './tree.js';

const brief = (node: Node) => print(node).slice(-60);

function isPercentage(node: Node, cursor: Cursor): boolean {
  if (node.kind === 'name') return cursor.percentages.has(node.name);
  if (node.kind === 'negative') return isPercentage(node.operand, cursor);
  if (node.kind !== 'binary' || !/^[+-]$/.test(node.operator)) return node.kind === 'percent';
  return isPercentage(node.right, cursor) && isPercentage(node.left, cursor);
}

/** Multiplication without a sign, as in `2(3 + 4)` and `2pi`. */
function juxtaposed(cursor: Cursor, left: Node, afterDivision: boolean): Node {
  const last = left.kind === 'binary' ? left.right : left;
  if (last.kind === 'name' && FUNCTIONS.has(last.name) && !cursor.variables.has(last.name)) {
    refuse(`Put the argument of ${last.name} in brackets: ${last.name}(x).`);
  }
  if (cursor.peek().kind === 'number' && cursor.peek(-1).text !== ')') cursor.fail('an operator');
  const right = operand(cursor, expression);
  if (afterDivision && left.kind === 'binary') {
    const [a, b, c] = [brief(left.left), brief(left.right), brief(right)];
    const sign = left.operator;
    refuse(
      `Ambiguous: write (${a} ${sign} (${b})) * (${c}) or ${a} ${sign} ((${b}) * (${c})).`.replace(
        /\(([\w.]+)\)/g,
        '$1',
      ),
    );
  }
  return binary(left, '*', right);
}

/** `pi/2 rad` is an angle, not a number per radian. */
function joined(left: Node, operator: Operator, right: Node): Node {
  const isAngle =
    right.kind === 'binary' && right.operator === ' ' && print(right.right).startsWith('rad');
  if (operator !== '/' || !isAngle || !/\bpi$/.test(brief(left)))
    return binary(left, operator, right);
  return binary(binary(left, '/', right.left), ' ', right.right);
}

function product(cursor: Cursor): Node {
  let left = operand(cursor, expression);
  for (let afterDivision = false; ;) {
    const cross = !cursor.variables.has('x') && cursor.peek(1).kind === 'number';
    const sign =
      cursor.accept('*', '/', '.*', './', '%', 'mod', 'of', 'off') ??
      (cross ? cursor.accept('x') : undefined);
    if (!sign && !atOperand(cursor)) return left;
    if (!sign) left = juxtaposed(cursor, left, afterDivision);
    else if (sign === 'off') {
      if (!isPercentage(left, cursor)) refuse('"off" follows a percentage, as in 20% off 80.');
      left = binary(operand(cursor, expression), '*', binary(number(1), '-', left));
    } else {
      const operator = sign === '%' ? 'mod' : sign === 'of' || sign === 'x' ? '*' : sign;
      left = joined(left, operator, operand(cursor, expression));
    }
    afterDivision = sign === '/' || sign === '%' || sign === 'mod';
  }
}

function sum(cursor: Cursor): Node {
  let left = product(cursor);
  for (let sign; (sign = cursor.accept('+', '-'));) {
    const right = product(cursor);
    const isOne = left.kind === 'number' && left.text === '1';
    // As on a desk calculator, 200 + 10% adds a tenth of 200. The reading shows it.
    const relative = isPercentage(right, cursor) && !isPercentage(left, cursor) && !isOne;
    left = relative
      ? { ...binary(left, '*', binary(number(1), sign, right)), relative }
      : binary(left, sign, right);
  }
  return left;
}

function conversion(cursor: Cursor): Node {
  let value = sum(cursor);
  while (cursor.accept('to', 'in')) {
    // The target is always units, even where a variable has the same name.
    const { variables } = cursor;
    cursor.variables = new Set();
    if (cursor.peek().kind !== 'name') cursor.fail('a unit');
    const base = cursor.accept('hex', 'bin', 'oct');
    value = base ? call(base, value) : binary(value, 'to', unitPhrase(cursor, expression));
    cursor.variables = variables;
  }
  return value;
}

function expression(cursor: Cursor): Node {
  const left = conversion(cursor);
  const operator = cursor.accept('==', '!=', '<', '<=', '>', '>=');
  return operator ? binary(left, operator, conversion(cursor)) : left;
}

/** Reads `x =` or `f(x, y) =`, if that comes next. */
function assignment(cursor: Cursor): Assignment | undefined {
  let length = 1;
  if (cursor.peek(1).text === '(') {
    while (cursor.peek(length + 1).kind === 'name' && /^[,)]$/.test(cursor.peek(length + 2).text))
      length += 2;
    length++;
  }
  if (cursor.peek().kind !== 'name' || cursor.peek(length).text !== '=') return undefined;
  const head = Array.from({ length: length + 1 }, () => cursor.take());
  const [target = '', ...parameters] = head
    .filter(({ kind }) => kind === 'name')
    .map(({ text }) => text);
  const reserved = [target, ...parameters].find((word) => KEYWORDS.test(word));
  if (reserved) refuse(`"${reserved}" is an operator. Choose another name.`);
  const value = cursor.binding(parameters, () => expression(cursor));
  if (parameters.length > 0) {
    cursor.functions.add(target);
    return { name: target, parameters, value };
  }
  cursor.percentages[isPercentage(value, cursor) ? 'add' : 'delete'](target);
  cursor.variables.add(target);
  return { name: target, value };
}

/** Reads the whole input. */
export function parse(input: string): Program {
  const cursor = new Cursor(tokenize(input));
  const assignments: Assignment[] = [];
  let result: Node | undefined;
  for (;;) {
    while (cursor.accept(';'));
    if (cursor.peek().kind === 'end') break;
    if (result) refuse('Only the last statement gives a result. For several, use a list: [a, b].');
    const defined = assignment(cursor);
    if (defined) assignments.push(defined);
    else result = expression(cursor);
    if (cursor.peek().text === '=') refuse('Equations are not solved. To compare, write "==".');
    if (cursor.peek().kind !== 'end' && cursor.peek().text !== ';') cursor.fail('an operator');
  }
  const last = assignments.at(-1);
  result ??= last && !last.parameters ? name(last.name) : refuse('There is nothing to calculate.');
  return { assignments, result };
}
