// Money is read as a plain number, so `$50 * 8 h` would come to 400 hours.
import { note } from './notes.ts';
import { refuse } from './refusal.ts';
import { type Binary, type Node, type Program, foldChain, mapOperands } from './syntax/tree.ts';
import { Quantity } from './values/quantity.ts';
import { type Powers, measure, writeUnit } from './values/units.ts';
import { type Value, flatten } from './values/value.ts';

/** Functions that give money when they are given money. */
const KEEPS_MONEY =
  /^(?:sum|cumsum|mean|avg|average|median|mode|min|max|abs|round|floor|ceil|trunc|pmt|pv|fv|npv)$/i;

function combined(left: number, { operator, right: node }: Binary, right: number): number {
  if (/^(?:\.?\*| )$/.test(operator)) return left + right;
  if (operator.endsWith('/')) return left - right;
  if (!operator.endsWith('^')) return left || right;
  return node.kind === 'negative'
    ? -left
    : node.kind === 'number'
      ? left * Number(node.text)
      : left;
}

/** The power of money in a value: 1 in a price, 0 in a ratio of prices, -1 in miles per dollar. */
function moneyPower(node: Node, variables: ReadonlyMap<string, number>): number {
  const of = (operand: Node) => moneyPower(operand, variables);
  switch (node.kind) {
    case 'number':
      return node.money ? 1 : 0;
    case 'name':
      return variables.get(node.name) ?? 0;
    case 'binary':
      return foldChain(node, of, (left, link) => combined(left, link, of(link.right)));
    case 'call':
      return (KEEPS_MONEY.test(node.name) && node.args.map(of).find(Boolean)) || 0;
    case 'list':
      return node.items.map(of).find(Boolean) ?? 0;
    case 'derived':
      return of(node.formula);
    default:
      return of(node.operand);
  }
}

function hasPercentage(node: Node): boolean {
  let found = node.kind === 'percent';
  mapOperands(node, (operand) => ((found ||= hasPercentage(operand)), operand));
  return found;
}

const multiplies = (powers: Powers) => powers.values().some((power) => power > 0);

/** Refuses money that has been multiplied by a unit. A price, which is divided by one, is fine. */
export function checkMoneyUnits({ assignments, result }: Program, value: Value): void {
  // The written unit and the dimensions must agree: 1/kWh has time above the line, and kW/kWh has kW.
  const unit = flatten([value])
    .flatMap((entry) => (entry instanceof Quantity ? [entry.unit] : []))
    .find((powers) => multiplies(powers) && multiplies(measure(powers).dimensions));
  if (!unit) return;
  const variables = new Map<string, number>();
  for (const one of assignments) variables.set(one.name, moneyPower(one.value, variables));
  const power = moneyPower(result, variables);
  const name = writeUnit(unit);
  if (power > 0) {
    refuse(
      `This comes to money times ${name}, which is no amount. Say what each price or rate is per, ` +
        'as in $1000 * 5%/year * 3 years, $50/h * 8 h or $600 / ($20/h).',
    );
  }
  if (power < 0) return note(`The result is ${name} per unit of money.`);
  const nodes = [result, ...assignments.map((one) => one.value)];
  if (/^(?:year|month)$/.test(name) && nodes.some(hasPercentage))
    note('The result is a time. For interest, give the rate its period, as in 5%/year.');
}
