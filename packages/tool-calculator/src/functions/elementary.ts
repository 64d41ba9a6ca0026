import { note } from '../notes.ts';
import { exp, ln, log, sqrt, square } from '../numbers/powers.ts';
import * as reals from '../numbers/real.ts';
import { Exact, PI, type Real, add, divide, negate, real, subtract } from '../numbers/real.ts';
import { erf } from '../numbers/series.ts';
import { acos, asin, atan, atan2, cos, quotient, sin } from '../numbers/trigonometry.ts';
import { refuse } from '../refusal.ts';
import { exponentiate } from '../values/arithmetic.ts';
import { Complex } from '../values/complex.ts';
import { isMatrix } from '../values/matrix.ts';
import { mapAmount, mapEntries, toComplex, toRadians, toReal } from '../values/value.ts';
import { type Definitions, binary, each, numeric } from './definition.ts';

const ONE = real(1);
const half = (x: Real) => divide(x, real(2));
const sinh = (x: Real) => half(subtract(exp(x), exp(negate(x))));
const cosh = (x: Real) => half(add(exp(x), exp(negate(x))));

const circular = (apply: (angle: Real, name: string) => Real) =>
  each((value, name) => {
    const obvious = value instanceof Exact && (value.pi !== 0n || reals.isZero(value));
    if (reals.isReal(value) && !obvious) note('Angles are in radians; for degrees write 30 deg.');
    return apply(toRadians(value, name), name);
  });

function inRadians(angle: Real): Real {
  note('Inverse functions give radians; add "to deg" for degrees.');
  return angle;
}

/** Extends a function with f(-x) = -f(x) from large positive arguments, where it is well behaved. */
const odd = (apply: (x: Real) => Real) => (x: Real) =>
  reals.toBall(x).mid < 0n ? negate(apply(negate(x))) : apply(x);

function tanh(x: Real): Real {
  const small = exp(negate(add(x, x)));
  return divide(subtract(ONE, small), add(ONE, small));
}

function acosh(x: Real): Real {
  if (reals.compare(x, ONE) < 0) refuse('acosh is defined from 1 up only.');
  return ln(add(x, sqrt(subtract(square(x), ONE))));
}

function atanh(x: Real): Real {
  if (reals.compare(reals.absolute(x), ONE) >= 0) refuse('atanh is defined between -1 and 1 only.');
  return half(ln(divide(add(ONE, x), subtract(ONE, x))));
}

function naturalBase() {
  note('log is the natural logarithm (base e). For base 10 write log10(x), or log(x, base).');
  return exp(ONE);
}

/** Powers, logarithms, trigonometry and the parts of complex numbers. */
export const ELEMENTARY: Definitions = {
  sqrt: each((x) => exponentiate(x, real(1, 2))),
  cbrt: each((x) => exponentiate(x, real(1, 3))),
  'root nthroot': binary((x, n, name) => exponentiate(x, divide(ONE, toReal(n, name)))),
  'pow power': binary((x, n) =>
    isMatrix(x) ? refuse('Write a^n for a matrix power, or a .^ n by entry.') : exponentiate(x, n),
  ),
  exp: each((x, name) => (x instanceof Complex ? x.exp().narrowed() : exp(toReal(x, name)))),
  ln: numeric(ln),
  log: binary(
    (value, base, name) => mapEntries(value, (x) => log(toReal(x, name), toReal(base, name))),
    naturalBase,
  ),
  log10: numeric((x) => log(x, real(10))),
  log2: numeric((x) => log(x, real(2))),

  sin: circular(sin),
  cos: circular(cos),
  tan: circular((x, name) => quotient(name, sin(x), cos(x))),
  cot: circular((x, name) => quotient(name, cos(x), sin(x))),
  sec: circular((x, name) => quotient(name, ONE, cos(x))),
  csc: circular((x, name) => quotient(name, ONE, sin(x))),
  'asin arcsin': numeric((x) => inRadians(asin(x))),
  'acos arccos': numeric((x) => inRadians(acos(x))),
  'atan arctan': numeric((x) => inRadians(atan(x))),
  'atan2 arctan2': binary((y, x, name) => inRadians(atan2(toReal(y, name), toReal(x, name)))),
  radians: numeric((x) => reals.multiply(x, divide(PI, real(180)))),
  degrees: each((x, name) => reals.multiply(toRadians(x, name), divide(real(180), PI))),
  sinh: numeric(sinh),
  cosh: numeric(cosh),
  tanh: numeric(odd(tanh)),
  asinh: numeric(odd((x) => ln(add(x, sqrt(add(square(x), ONE)))))),
  acosh: numeric(acosh),
  atanh: numeric(atanh),
  erf: numeric((x) => (reals.isZero(x) ? x : erf(reals.toBall(x)))),

  'abs fabs': each((x, name) =>
    x instanceof Complex ? x.abs() : mapAmount(x, name, reals.absolute),
  ),
  sign: numeric((x) => real(reals.sign(x))),
  re: each((z, name) => toComplex(z, name).re),
  im: each((z, name) => toComplex(z, name).im),
  arg: each((z, name) => atan2(toComplex(z, name).im, toComplex(z, name).re)),
  conj: each((z) => (z instanceof Complex ? new Complex(z.re, negate(z.im)) : z)),
};
