import { Undecided, refuse } from '../refusal.ts';
import { abs, bitLength, floorDivide, integerRoot } from './integers.ts';

/** The largest power of ten, either way. Sums of two stay safe integers. */
export const MAX_EXPONENT = 1e15;

let precision = 40;
/** The significant digits that balls keep. */
export const workingDigits = () => precision;
/** Sets the precision of every ball made from now on. */
export const setWorkingDigits = (digits: number) => void (precision = digits);

const tens: bigint[] = [];
/** `10 ^ n`. */
export const ten = (n: number) => (n < 4000 ? (tens[n] ??= 10n ** BigInt(n)) : 10n ** BigInt(n));

// The decimal digits of `n`, or one more.
const size = (n: bigint) => Math.ceil(bitLength(n) * 0.30103);

/** Refuses a number outside the range of a ball. */
export const outOfRange = () =>
  refuse('A number is too large or too small: its power of ten is beyond ±10^15.');

/**
 * An approximation that knows its error: the true value lies within `(mid ± radius) × 10^exponent`.
 * Every operation keeps that true, which is how a digit is known to be right before it is printed.
 */
export class Ball {
  readonly mid: bigint;
  readonly radius: bigint;
  readonly exponent: number;
  /** The value is below `10 ^ top` in size. */
  readonly top: number;

  constructor(mid: bigint, radius = 0n, exponent = 0) {
    const digits = size(abs(mid) + radius);
    const excess = Math.max(0, digits - precision);
    [this.mid, this.radius] = shift(mid, radius, -excess);
    this.exponent = digits === 0 ? 0 : exponent + excess;
    this.top = digits === 0 ? -Infinity : exponent + digits + 1;
    if (Math.abs(this.exponent) > MAX_EXPONENT) outOfRange();
  }

  plus(other: Ball): Ball {
    if (this.top === -Infinity) return other;
    if (other.top === -Infinity) return this;
    const lowest = Math.max(this.top, other.top) - precision - 4;
    const exponent = Math.max(lowest, Math.min(this.exponent, other.exponent));
    const [a, b] = [this.#at(exponent), other.#at(exponent)];
    return new Ball(a[0] + b[0], a[1] + b[1], exponent);
  }

  minus(other: Ball): Ball {
    return this.plus(other.negated());
  }

  negated(): Ball {
    return new Ball(-this.mid, this.radius, this.exponent);
  }

  times({ mid, radius, exponent }: Ball): Ball {
    const error = abs(this.mid) * radius + (abs(mid) + radius) * this.radius;
    return new Ball(this.mid * mid, error, this.exponent + exponent);
  }

  over(divisor: Ball | number): Ball {
    const other = typeof divisor === 'number' ? new Ball(BigInt(divisor)) : divisor;
    if (other.sign('whether a divisor is zero') === 0) refuse('Division by zero is undefined.');
    const { mid, radius, exponent } = other;
    const scale = Math.max(0, precision + size(mid) - size(abs(this.mid) + this.radius));
    const top = this.mid * ten(scale);
    const quotient = top / mid;
    const spread = this.radius * ten(scale) + (abs(quotient) + 1n) * radius;
    const exact = spread === 0n && quotient * mid === top;
    const error = exact ? 0n : spread / (abs(mid) - radius) + 2n;
    return new Ball(quotient, error, this.exponent - exponent - scale);
  }

  /** The caller has made sure that the true value is not negative. */
  sqrt(): Ball {
    let scale = 2 * precision - size(abs(this.mid) + this.radius);
    if ((this.exponent - scale) % 2 !== 0) scale++;
    const [mid, radius] = shift(this.mid, this.radius, scale);
    const low = mid > radius ? integerRoot(mid - radius, 2n) : 0n;
    const high = integerRoot(mid + radius, 2n) + 1n;
    return new Ball((low + high) / 2n, (high - low) / 2n + 1n, (this.exponent - scale) / 2);
  }

  /** The same, with the size of `error` added to its uncertainty. */
  widened({ mid, radius, exponent }: Ball): Ball {
    return this.plus(new Ball(0n, abs(mid) + radius, exponent));
  }

  /** The midpoint alone. */
  middle(): Ball {
    return new Ball(this.mid, 0n, this.exponent);
  }

  touchesZero(): boolean {
    return abs(this.mid) <= this.radius;
  }

  /** Throws `Undecided` with `question` if the ball has values on both sides of zero. */
  sign(question: string): number {
    if (!this.touchesZero()) return this.mid < 0n ? -1 : 1;
    if (this.radius === 0n) return 0;
    throw new Undecided(question);
  }

  /** The floors of the lowest and the highest value. */
  floors(): [bigint, bigint] {
    if (this.top > precision + 2) throw new Undecided('the last digits of a very large number');
    const [low, high] = [this.mid - this.radius, this.mid + this.radius];
    if (this.top < 0) return [low < 0n ? -1n : 0n, high < 0n ? -1n : 0n];
    const floor = (n: bigint) =>
      this.exponent < 0 ? floorDivide(n, ten(-this.exponent)) : n * ten(this.exponent);
    return [floor(low), floor(high)];
  }

  /** The middle as a float, to choose a method by. */
  estimate(): number {
    return Number(`${this.mid}e${this.exponent}`);
  }

  #at(exponent: number): [bigint, bigint] {
    return this.top < exponent ? [0n, 1n] : shift(this.mid, this.radius, this.exponent - exponent);
  }
}

function shift(mid: bigint, radius: bigint, places: number): [bigint, bigint] {
  if (places === 0) return [mid, radius];
  const factor = ten(Math.abs(places));
  if (places > 0) return [mid * factor, radius * factor];
  const kept = mid / factor;
  return [kept, radius === 0n && kept * factor === mid ? 0n : radius / factor + 2n];
}
