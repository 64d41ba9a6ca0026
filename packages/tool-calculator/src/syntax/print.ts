import { type Binary, type Node, type Operator, type Program, foldChain } from './tree.ts';

const [COMPARISON, CONVERSION, SUM, PRODUCT, SIGN, MEASURE, POWER, SUFFIX, ATOM] = [
  0, 1, 2, 3, 4, 5, 6, 7, 8,
] as const;

function operatorLevel(operator: Operator): number {
  if (/^[+-]$/.test(operator)) return SUM;
  if (/[*/]|mod/.test(operator)) return PRODUCT;
  if (operator.endsWith('^')) return POWER;
  return operator === ' ' ? MEASURE : operator === 'to' ? CONVERSION : COMPARISON;
}

function level(node: Node): number {
  if (node.kind === 'binary') return operatorLevel(node.operator);
  if (node.kind === 'derived') return level(node.formula);
  if (node.kind === 'negative') return SIGN;
  return node.kind === 'percent' || node.kind === 'factorial' ? SUFFIX : ATOM;
}

const bracketed = (text: string, needed: boolean) => (needed ? `(${text})` : text);
const atLeast = (least: number, node: Node) => bracketed(print(node), level(node) < least);

function printUnit(node: Node): string {
  if (node.kind !== 'binary' || !/^[ /]$/.test(node.operator)) return atLeast(POWER, node);
  return `${printUnit(node.left)}${node.operator}${atLeast(POWER, node.right)}`;
}

function printLink(leftText: string, { operator, left, right }: Binary): string {
  const own = operatorLevel(operator);
  if (own === POWER)
    return bracketed(leftText, level(left) < ATOM) + operator + atLeast(ATOM, right);
  if (own === MEASURE) return `${bracketed(leftText, level(left) < MEASURE)} ${printUnit(right)}`;
  if (own === CONVERSION)
    return `${bracketed(leftText, level(left) <= SUM)} to ${printUnit(right)}`;
  // Brackets also go where people disagree about the order: a / b * c, a * b mod c.
  const before = left.kind === 'binary' && level(left) === PRODUCT ? left.operator : undefined;
  const unclear = own === PRODUCT && before && (before !== '*' || operator === 'mod');
  const first = bracketed(leftText, level(left) < Math.max(own, CONVERSION) || Boolean(unclear));
  const loose = level(right) === SIGN || (operator === '/' && level(right) === MEASURE);
  return `${first} ${operator} ${bracketed(print(right), level(right) <= own || loose)}`;
}

/** An expression, with brackets wherever its order could be read in two ways. */
export function print(node: Node): string {
  switch (node.kind) {
    case 'number':
      return node.text;
    case 'name':
      return node.name;
    case 'negative': {
      const plain = level(node.operand) === MEASURE || level(node.operand) > POWER;
      return `-${bracketed(print(node.operand), !plain)}`;
    }
    case 'percent':
      return `${atLeast(ATOM, node.operand)}%`;
    case 'factorial':
      return `${atLeast(ATOM, node.operand)}!`;
    case 'binary':
      return foldChain(node, print, printLink);
    case 'call':
      return `${node.name}(${node.args.map(print).join(', ')})`;
    case 'list':
      return `[${node.items.map(print).join(', ')}]`;
    case 'derived':
      return print(node.formula);
  }
}

/** The whole input, as it was read. */
export function printProgram({ assignments, result }: Program): string {
  const statements = assignments.map(({ name, parameters, value }) => {
    return `${name}${parameters ? `(${parameters.join(', ')})` : ''} = ${print(value)}`;
  });
  return [...statements, print(result)].join('; ');
}
