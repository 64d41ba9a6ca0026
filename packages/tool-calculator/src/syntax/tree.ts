/** A space joins a number to its unit. */
export type Operator =
  | '+'
  | '-'
  | '*'
  | '/'
  | '.*'
  | './'
  | 'mod'
  | '^'
  | '.^'
  | ' '
  | 'to'
  | '=='
  | '!='
  | '<'
  | '<='
  | '>'
  | '>=';

/** An expression as it was read. */
export type Node =
  | { kind: 'number'; text: string; money?: boolean }
  | { kind: 'name'; name: string }
  | { kind: 'negative' | 'percent' | 'factorial'; operand: Node }
  | Binary
  | { kind: 'call'; name: string; args: Node[] }
  | { kind: 'list'; items: Node[] }
  // A derivative has a value only where the function that it came from has one.
  | { kind: 'derived'; from: Node; formula: Node };

export interface Binary {
  kind: 'binary';
  operator: Operator;
  left: Node;
  right: Node;
  /** It was written `left + 10%`, and is read as `left * (1 + 10%)`. `left` may be known as no rate. */
  relative?: 'to an amount' | 'to any number';
}

/** The definition of a variable or, with `parameters`, of a function. */
export interface Assignment {
  name: string;
  parameters?: string[];
  value: Node;
}

/** One input: any definitions, then the expression whose value is the answer. */
export interface Program {
  assignments: Assignment[];
  result: Node;
}

export const number = (text: string | bigint | number): Node => ({
  kind: 'number',
  text: `${text}`,
});
export const name = (text: string): Node => ({ kind: 'name', name: text });
export const call = (text: string, ...args: Node[]): Node => ({ kind: 'call', name: text, args });
export const negative = (operand: Node): Node => ({ kind: 'negative', operand });
export const binary = (left: Node, operator: Operator, right: Node): Binary => ({
  kind: 'binary',
  operator,
  left,
  right,
});

/**
 * Walks `a + b + c + …` from the left in a loop. Such a chain is as deep as it is long, which
 * recursion would not survive.
 */
export function foldChain<Result>(
  node: Binary,
  start: (first: Node) => Result,
  step: (left: Result, link: Binary) => Result,
  isLink: (link: Binary) => boolean = () => true,
): Result {
  const links = [node];
  let first = node.left;
  for (; first.kind === 'binary' && isLink(first); first = first.left) links.push(first);
  return links.reduceRight((left, link) => step(left, link), start(first));
}

/** A copy of `node` with `change` applied to its operands. */
export function mapOperands(node: Node, change: (operand: Node) => Node): Node {
  switch (node.kind) {
    case 'number':
    case 'name':
      return node;
    case 'binary':
      return foldChain(node, change, (left, link) => ({
        ...link,
        left,
        right: change(link.right),
      }));
    case 'call':
      return { ...node, args: node.args.map((arg) => change(arg)) };
    case 'list':
      return { ...node, items: node.items.map((item) => change(item)) };
    case 'derived':
      return { ...node, from: change(node.from), formula: change(node.formula) };
    default:
      return { ...node, operand: change(node.operand) };
  }
}

/** `node` with the given names replaced. */
export function substitute(node: Node, values: ReadonlyMap<string, Node>): Node {
  if (node.kind === 'name') return values.get(node.name) ?? node;
  return mapOperands(node, (operand) => substitute(operand, values));
}

/** The variables, constants and units in `node`. */
export function namesIn(node: Node, found = new Set<string>()): Set<string> {
  if (node.kind === 'name') found.add(node.name);
  mapOperands(node, (operand) => (namesIn(operand, found), operand));
  return found;
}
