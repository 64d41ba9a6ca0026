import { type Binary, type Node, foldChain } from './tree.ts';

/** What the way a value is written says about it. An amount is a numeral above 1. */
export type Kind = 'percentage' | 'money' | 'amount' | 'amounts' | 'list' | undefined;

/** Whether a value of this kind is known to be no rate. */
export const isAmount = (kind: Kind) => kind === 'money' || kind === 'amount' || kind === 'amounts';

/** The kind of `node`, given those of the variables. */
export function kindOf(node: Node, variables: ReadonlyMap<string, Kind>): Kind {
  switch (node.kind) {
    case 'number':
      return node.money ? 'money' : Number(node.text) > 1 ? 'amount' : undefined;
    case 'name':
      return variables.get(node.name);
    case 'percent':
      return 'percentage';
    case 'negative':
      return kindOf(node.operand, variables);
    case 'list': {
      const kinds = node.items.map((item) => kindOf(item, variables));
      if (kinds.every(isAmount)) return 'amounts';
      return kinds.every((kind) => kind === 'percentage') ? 'percentage' : 'list';
    }
    case 'binary':
      return foldChain(
        node,
        (first) => kindOf(first, variables),
        (left, link) => combinedKind(left, link, kindOf(link.right, variables)),
      );
    default:
      return undefined;
  }
}

/** The kind of an operation, given those of its operands. */
export function combinedKind(left: Kind, { operator, relative }: Binary, right: Kind): Kind {
  if (relative) return left;
  if (!/^[-+*]$/.test(operator)) return undefined;
  if (left === 'money' || right === 'money') return 'money';
  return operator !== '*' && left === 'percentage' && right === left ? left : undefined;
}
