// The loosest levels of the grammar: statements, comparisons, conversions, sums and products.
import { FUNCTIONS } from '../functions/index.ts';
import { refuse } from '../refusal.ts';
import { Cursor } from './cursor.ts';
import { combinedKind, isAmount, kindOf } from './kinds.ts';
import { KEYWORDS, atOperand, operand, unitPhrase } from './operands.ts';
import { print } from './print.ts';
import { tokenize } from './tokens.ts';
import {
  type Assignment,
  type Binary,
  type Node,
  type Operator,
  type Program,
  binary,
  call,
  name,
  number,
} from './tree.ts';

const brief = (node: Node) => print(node).slice(-60);

const isPercentage = (node: Node, cursor: Cursor) =>
  kindOf(node, cursor.variables) === 'percentage';

/** In MATLAB and in what NumPy prints, a space separates the entries of a list. */
function refuseSpacedEntries(): never {
  refuse(
    'A space in [ ] could separate two entries. Write [a, -b] for two, or [a - b] or [a * b] for one.',
  );
}

/** `a[0, 1]` and `a(2)` ask for an entry, and are no product. */
function refuseIndex(cursor: Cursor, left: Node, right: Node) {
  const kind = kindOf(left, cursor.variables);
  const isList = kind === 'list' || kind === 'amounts';
  const isIndex =
    right.kind === 'list'
      ? (isList || left.kind === 'call') && right.items.every((item) => item.kind !== 'list')
      : isList && right.kind === 'number';
  if (isIndex) refuse('Entries cannot be picked by index. To multiply, write "*".');
}

/** Multiplication without a sign, as in `2(3 + 4)` and `2pi`. */
function juxtaposed(cursor: Cursor, left: Node, afterDivision: boolean): Node {
  const last = left.kind === 'binary' ? left.right : left;
  if (last.kind === 'name' && FUNCTIONS.has(last.name) && !cursor.variables.has(last.name)) {
    refuse(`Put the argument of ${last.name} in brackets: ${last.name}(x).`);
  }
  const { kind, spaced, within } = cursor.peek();
  if (spaced && within?.opener === '[' && !within.hasComma) refuseSpacedEntries();
  if (kind === 'number' && cursor.peek(-1).text !== ')') cursor.fail('an operator');
  const right = operand(cursor, expression);
  refuseIndex(cursor, last, right);
  if (afterDivision && left.kind === 'binary') {
    const [a, b, c] = [brief(left.left), brief(left.right), brief(right)];
    const sign = left.operator;
    refuse(
      `Ambiguous: write (${a} ${sign} (${b})) * (${c}) or ${a} ${sign} ((${b}) * (${c})).`.replace(
        /(?<!\w)\(([\w.]+)\)/g,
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

/** `3/4 / 1/2` is spaced like a division of fractions. The cursor is past the middle sign. */
function refuseFractionDivisor(cursor: Cursor) {
  const [top, slash, bottom] = [cursor.peek(), cursor.peek(1), cursor.peek(2)];
  if (!cursor.peek(-1).spaced || slash.text !== '/' || slash.spaced) return;
  if (top.kind !== 'number' || bottom.kind !== 'number' || cursor.atUnit(3)) return;
  refuse(`Ambiguous: write a / (${top.text}/${bottom.text}) or a / ${top.text} / ${bottom.text}.`);
}

function product(cursor: Cursor): Node {
  let left = operand(cursor, expression);
  for (let afterDivision = false; ;) {
    const cross = !cursor.variables.has('x') && cursor.peek(1).kind === 'number';
    const sign =
      cursor.accept('*', '/', '//', '.*', './', '%', 'mod', 'of', 'off') ??
      (cross ? cursor.accept('x') : undefined);
    if (!sign && !atOperand(cursor)) return left;
    if (sign === '/') refuseFractionDivisor(cursor);
    const isShare = sign === 'of' && afterDivision && cursor.peek(-2).text === '%';
    if (isShare) refuse('Ambiguous: write a / (b% of c) or (a / b%) * c.');
    if (!sign) left = juxtaposed(cursor, left, afterDivision);
    else if (sign === '//') left = call('floor', binary(left, '/', operand(cursor, expression)));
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
  if (!/^[-+]$/.test(cursor.peek().text)) return left;
  let kind = kindOf(left, cursor.variables);
  for (let sign; (sign = cursor.accept('+', '-'));) {
    const { spaced, within } = cursor.peek(-1);
    if (within?.opener === '[' && spaced && !cursor.peek().spaced) refuseSpacedEntries();
    const right = product(cursor);
    const rightKind = kindOf(right, cursor.variables);
    const isOne = left.kind === 'number' && left.text === '1' && !left.money;
    // As on a desk calculator, 200 + 10% adds a tenth of 200. The reading shows it.
    const link: Binary =
      rightKind === 'percentage' && kind !== 'percentage' && !isOne
        ? {
            ...binary(left, '*', binary(number(1), sign, right)),
            relative: isAmount(kind) ? 'to an amount' : 'to any number',
          }
        : binary(left, sign, right);
    kind = combinedKind(kind, link, rightKind);
    left = link;
  }
  return left;
}

function conversion(cursor: Cursor): Node {
  let value = sum(cursor);
  while (cursor.accept('to', 'in')) {
    // The target is always units, even where a variable has the same name.
    const { variables } = cursor;
    cursor.variables = new Map();
    if (cursor.peek().kind !== 'name') cursor.fail('a unit');
    if (value.kind === 'call' && value.name === 'degrees') {
      refuse('degrees() gives a plain number of degrees already. Leave out either it or "to".');
    }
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
  cursor.variables.set(target, kindOf(value, cursor.variables));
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
  if (cursor.usesUnits && cursor.hiddenUnit) {
    refuse(
      `"${cursor.hiddenUnit}" could be the variable or the unit. Give the variable another name.`,
    );
  }
  const last = assignments.at(-1);
  result ??= last && !last.parameters ? name(last.name) : refuse('There is nothing to calculate.');
  return { assignments, result };
}
