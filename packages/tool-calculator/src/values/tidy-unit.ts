import { asInteger, divide } from '../numbers/real.ts';
import { type Powers, combine, measure, samePowers, single } from './units.ts';

/** Units that a product is called by when it equals one, as mph × h equals mi. */
const NAMED = 'm km mi nmi kg s h gal N J W kW Pa V A ohm C F Wh kWh MWh'.split(' ');

const DISTANCES = Object.entries({ mph: 'mi', mpg: 'mi', kph: 'km', kn: 'nmi' });

const dimensionsOf = (name: string) => measure(single(name)).dimensions;

/** The unit in which to give a product of units: km × m is km², and kg × m / s² is N. */
export function tidyUnit(powers: Powers): Powers {
  let unit: Powers = new Map();
  for (const [name, exponent] of powers) {
    const like = [...unit.keys()].find((kept) =>
      samePowers(dimensionsOf(kept), dimensionsOf(name)),
    );
    unit = combine(unit, single(like ?? name), exponent);
  }
  const { factor, dimensions } = measure(unit);
  if (dimensions.size === 0) return dimensions;
  if (unit.size === 1) return unit;

  const named = NAMED.find((name) => {
    const known = measure(single(name));
    return (
      samePowers(known.dimensions, dimensions) && asInteger(divide(known.factor, factor)) === 1n
    );
  });
  // N m may be a torque, so it does not become J.
  if (named && !(named === 'J' && unit.has('N'))) return single(named);
  // What comes to a plain length, mass or time, as GB / Mbps does, is given in one unit.
  const [base, exponent] = [...dimensions][0] ?? [];
  if (!base || dimensions.size > 1 || exponent !== 1) return unit;
  if (base === 'm') return single(DISTANCES.find(([speed]) => unit.has(speed))?.[1] ?? base);
  return single(base === 'g' ? 'kg' : base);
}
