import { exp, ln, sqrt, square } from '../numbers/powers.ts';
import {
  type Real,
  add,
  asInteger,
  asRational,
  divide,
  isZero,
  multiply,
  negate,
  real,
  sign,
  subtract,
} from '../numbers/real.ts';
import { atan2, cos, sin } from '../numbers/trigonometry.ts';

/** `re + im × i`. */
export class Complex {
  readonly re: Real;
  readonly im: Real;

  constructor(re: Real, im: Real = real(0)) {
    this.re = re;
    this.im = im;
  }

  plus({ re, im }: Complex): Complex {
    return new Complex(add(this.re, re), add(this.im, im));
  }

  times({ re, im }: Complex): Complex {
    return new Complex(
      subtract(multiply(this.re, re), multiply(this.im, im)),
      add(multiply(this.re, im), multiply(this.im, re)),
    );
  }

  inverse(): Complex {
    const size = add(square(this.re), square(this.im));
    return new Complex(divide(this.re, size), negate(divide(this.im, size)));
  }

  abs(): Real {
    return sqrt(add(square(this.re), square(this.im)));
  }

  exp(): Complex {
    return new Complex(cos(this.im), sin(this.im)).times(new Complex(exp(this.re)));
  }

  /** The principal value. */
  power(exponent: Complex): Complex {
    const n = isZero(exponent.im) ? asInteger(exponent.re) : undefined;
    if (n !== undefined) return n < 0n ? this.inverse().#repeated(-n) : this.#repeated(n);
    const ratio = isZero(exponent.im) ? asRational(exponent.re) : undefined;
    if (ratio?.d === 2n) return this.#sqrt().power(new Complex(real(ratio.n)));
    return new Complex(ln(this.abs()), atan2(this.im, this.re)).times(exponent).exp();
  }

  /** A real number if the imaginary part is exactly zero. */
  narrowed(): Complex | Real {
    return isZero(this.im) ? this.re : this;
  }

  #sqrt(): Complex {
    if (isZero(this.im) && sign(this.re) < 0) return new Complex(real(0), sqrt(negate(this.re)));
    const re = sqrt(divide(add(this.abs(), this.re), real(2)));
    return new Complex(re, divide(this.im, add(re, re)));
  }

  #repeated(n: bigint): Complex {
    let result = new Complex(real(1));
    for (const bit of n.toString(2)) {
      result = result.times(result);
      if (bit === '1') result = result.times(this);
    }
    return result;
  }
}
