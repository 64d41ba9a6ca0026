import { TooLarge, refuse } from '../refusal.ts';
import { abs, bitLength, floatGcd, floorDivide, gcd } from './integers.ts';

/** The size of an exact numerator or denominator: about 600,000 digits. */
export const MAX_BITS = 2_000_000;
const HIGHEST = 1n << BigInt(MAX_BITS);
const LOWEST = -HIGHEST;

/** A fraction in lowest terms, with a positive denominator. */
export class Rational {
  readonly n: bigint;
  readonly d: bigint;

  private constructor(n: bigint, d: bigint) {
    this.n = n;
    this.d = d;
    if (n > HIGHEST || n < LOWEST || d > HIGHEST) throw new TooLarge();
  }

  static of(n: bigint, d = 1n): Rational {
    if (d === 1n) return new Rational(n, d);
    if (d === 0n) refuse('Division by zero is undefined.');
    const divisor = d < 0n ? -gcd(n, d) : gcd(n, d);
    return new Rational(n / divisor, d / divisor);
  }

  /** Reads `12`, `0.5`, `1.5e-3` or `0xff`. */
  static parse(text: string): Rational {
    if (text.length <= 15 && /^[\d.]+$/.test(text)) return Rational.#parseShort(text);
    if (/^(?:\d+$|0[xob])/i.test(text)) return Rational.of(BigInt(text));
    const [mantissa = '', exponent = '0'] = text.split('e');
    const [whole, part = ''] = mantissa.split('.');
    const scale = BigInt(exponent) - BigInt(part.length);
    if (scale <= 0n && scale > -400n) return Rational.of(BigInt(whole + part), 10n ** -scale);
    return Rational.of(BigInt(whole + part)).times(Rational.of(10n).power(scale));
  }

  /** Floats hold 15 digits exactly, and a long list is read far sooner with them. */
  static #parseShort(text: string): Rational {
    let n = 0;
    let d = 1;
    const point = text.indexOf('.');
    for (let at = 0; at < text.length; at++) {
      if (at !== point) n = n * 10 + (text.charCodeAt(at) - 48);
      if (point >= 0 && at > point) d *= 10;
    }
    const divisor = floatGcd(n, d);
    return new Rational(BigInt(n / divisor), BigInt(d / divisor));
  }

  // Both operations take common factors out first, so that each gcd has a small argument when
  // either operand is small (Knuth, TAOCP 4.5.1).
  plus({ n, d }: Rational): Rational {
    if (d === 1n && this.d === 1n) return new Rational(this.n + n, 1n);
    if (d === this.d) return Rational.of(this.n + n, d);
    const shared = gcd(this.d, d);
    const top = this.n * (d / shared) + n * (this.d / shared);
    const rest = gcd(top, shared);
    return new Rational(top / rest, (this.d / shared) * (d / rest));
  }

  times({ n, d }: Rational): Rational {
    if (d === 1n && this.d === 1n) return new Rational(this.n * n, 1n);
    const [a, b] = [gcd(this.n, d), gcd(n, this.d)];
    return new Rational((this.n / a) * (n / b), (this.d / b) * (d / a));
  }

  negated(): Rational {
    return new Rational(-this.n, this.d);
  }

  inverse(): Rational {
    if (this.n === 0n) refuse('Division by zero is undefined.');
    return new Rational(this.n < 0n ? -this.d : this.d, abs(this.n));
  }

  power(exponent: bigint): Rational {
    if (exponent < 0n) return this.inverse().power(-exponent);
    const bits = Math.max(bitLength(this.n), bitLength(this.d)) - 1;
    if (bits === 0) return exponent === 0n ? ONE : Rational.of(this.n ** (2n - (exponent % 2n)));
    if (bits * Number(exponent) > MAX_BITS) throw new TooLarge();
    return new Rational(this.n ** exponent, this.d ** exponent);
  }

  floor(): bigint {
    return floorDivide(this.n, this.d);
  }

  equals({ n, d }: Rational): boolean {
    return this.n === n && this.d === d;
  }

  toString(): string {
    return this.d === 1n ? `${this.n}` : `${this.n}/${this.d}`;
  }
}

export const ZERO = Rational.of(0n);
export const ONE = Rational.of(1n);
