import { refuse } from '../refusal.ts';
import { sqrt, square } from './powers.ts';
import {
  Exact,
  PI,
  type Real,
  absolute,
  add,
  asInteger,
  compare,
  divide,
  isZero,
  modulo,
  multiply,
  negate,
  real,
  sign,
  subtract,
  toBall,
} from './real.ts';
import * as series from './series.ts';

const degrees = (n: bigint) => multiply(PI, real(n, 180));

/** The angles of the first quadrant whose sine is exact, in degrees, with its square. */
const SQUARED_SINES = new Map([
  [0n, real(0)],
  [30n, real(1, 4)],
  [45n, real(1, 2)],
  [60n, real(3, 4)],
  [90n, real(1)],
]);

export function sin(x: Real): Real {
  if (isZero(x)) return x;
  if (!(x instanceof Exact && x.isLike(PI))) return series.sin(toBall(x));
  const halfTurns = modulo(new Exact(x.ratio), real(2));
  const angle = asInteger(multiply(halfTurns, real(180)));
  if (angle !== undefined) {
    const squared = SQUARED_SINES.get(angle % 180n > 90n ? 180n - (angle % 180n) : angle % 180n);
    if (squared) return angle > 180n ? negate(sqrt(squared)) : sqrt(squared);
  }
  return series.sin(toBall(multiply(halfTurns, PI)));
}

export const cos = (x: Real) => sin(add(x, degrees(90n)));

/** A quotient of sines and cosines, such as the tangent. */
export function quotient(name: string, top: Real, bottom: Real): Real {
  return isZero(bottom) ? refuse(`${name} is undefined at that angle.`) : divide(top, bottom);
}

export function atan(x: Real): Real {
  if (x instanceof Exact) {
    const squared = divide(square(x), add(real(1), square(x)));
    for (const [angle, known] of SQUARED_SINES) {
      if (isZero(subtract(squared, known))) return degrees(angle * BigInt(sign(x)));
    }
  }
  return series.atan(toBall(x));
}

export function atan2(y: Real, x: Real): Real {
  const side = sign(x);
  if (side > 0) return atan(divide(y, x));
  if (side < 0) return add(atan(divide(y, x)), sign(y) < 0 ? negate(PI) : PI);
  return sign(y) === 0 ? refuse('atan2(0, 0) is undefined.') : degrees(90n * BigInt(sign(y)));
}

function otherLeg(x: Real): Real {
  if (compare(absolute(x), real(1)) > 0) refuse('asin and acos are defined from -1 to 1 only.');
  return sqrt(subtract(real(1), square(x)));
}

export const asin = (x: Real) => atan2(x, otherLeg(x));
export const acos = (x: Real) => subtract(degrees(90n), asin(x));
