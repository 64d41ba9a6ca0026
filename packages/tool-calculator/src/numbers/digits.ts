import { note } from '../notes.ts';
import { Undecided } from '../refusal.ts';
import { type Ball, ten } from './ball.ts';
import { abs, bitLength } from './integers.ts';
import { ONE, type Rational } from './rational.ts';
import { Exact, type Real, asRational, toBall } from './real.ts';

const INTEGER_DIGITS = 15_000;
const DECIMAL_DIGITS = 100;
const FORM_BITS = 700;

/** How to write a result. */
export interface Style {
  /** Significant digits of a rounded value. */
  digits: number;
  /** No higher precision will follow, so write what is known. */
  final: boolean;
}

/** A value in words. */
export interface Written {
  text: string;
  /** Whether `text` is the value itself, with nothing rounded. */
  exact: boolean;
  /** The value as a fraction, or in terms of roots, pi and e. */
  form?: string;
}

/** Writes `digits × 10^exponent`, never padded with zeros that look like digits. */
function place(digits: string, exponent: number): string {
  const point = digits.length + exponent;
  let end = digits.length;
  while (end > 1 && digits[end - 1] === '0') end--;
  const split = (at: number) => digits.slice(0, at) + (end > at ? `.${digits.slice(at, end)}` : '');
  if (exponent > 0 || point < -6) return `${split(1)}e${point - 1}`;
  return point > 0 ? split(point) : `0.${'0'.repeat(-point)}${digits.slice(0, end)}`;
}

/** Every digit of a fraction, if they end soon enough. */
export function decimalText({ n, d }: Rational, longest = DECIMAL_DIGITS): string | undefined {
  const minus = n < 0n ? '-' : '';
  if (d === 1n) {
    const text = bitLength(n) < INTEGER_DIGITS * 3.33 ? n.toString() : undefined;
    return text && text.length <= INTEGER_DIGITS + minus.length ? text : undefined;
  }
  const places = bitLength(d);
  if (places > 20_000 || bitLength(n) > longest * 4 || ten(places) % d !== 0n) return undefined;
  const digits = ((abs(n) * ten(places)) / d).toString();
  return /[1-9]/.test(digits.slice(longest)) ? undefined : minus + place(digits, -places);
}

function round(n: bigint, exponent: number, count: number): string {
  const excess = n.toString().length - count;
  const kept = excess > 0 ? (n + ten(excess) / 2n) / ten(excess) : n * ten(-excess);
  return place(kept.toString(), exponent + excess);
}

/** The digits on which both ends of the ball agree, so that they are the true value's too. */
function certainDigits({ mid, radius, exponent, top }: Ball, { digits, final }: Style): string {
  if (mid === 0n && radius === 0n) return '0';
  if (abs(mid) > radius) {
    // One more digit settles a value that lies halfway between two roundings.
    const fewer = Array.from({ length: final ? digits - 1 : 0 }, (_, index) => digits - 1 - index);
    for (const count of final ? [digits, digits + 1, ...fewer] : [digits]) {
      const low = round(abs(mid) - radius, exponent, count);
      if (low !== round(abs(mid) + radius, exponent, count)) continue;
      if (count < digits) note(`Only ${count} digits could be established.`);
      return (mid < 0n ? '-' : '') + low;
    }
  }
  if (!final || top > -100) throw new Undecided('any digit of the result');
  note(`0 stands for a value within 1e${top} of zero, which may or may not be exactly zero.`);
  return '0';
}

function closedForm({ ratio: { n, d }, root, pi, e }: Exact): string | undefined {
  if ([n, d, root, pi, e.n, e.d].some((part) => bitLength(part) > FORM_BITS)) return undefined;
  const piPower = abs(pi) === 1n ? 'pi' : `pi^${abs(pi)}`;
  const above = [
    ...(abs(n) === 1n ? [] : [abs(n)]),
    ...(root === 1n ? [] : [`sqrt(${root})`]),
    ...(pi > 0n ? [piPower] : []),
    ...(e.n === 0n ? [] : [e.equals(ONE) ? 'e' : `exp(${e.toString()})`]),
  ];
  const below = [...(d === 1n ? [] : [d]), ...(pi < 0n ? [piPower] : [])];
  const divisor = below.length > 1 ? `(${below.join('*')})` : below.join('');
  return `${n < 0n ? '-' : ''}${above.join('*') || '1'}${divisor && `/${divisor}`}`;
}

/** Writes a real number: in full if it is a short enough decimal, else correctly rounded. */
export function writeReal(x: Real, style: Style): Written {
  const ratio = asRational(x);
  const full = ratio && decimalText(ratio, Math.max(DECIMAL_DIGITS, style.digits));
  const form = x instanceof Exact && ratio?.d !== 1n ? closedForm(x) : undefined;
  if (full) return { text: full, exact: true, form: ratio.d < 1_000_000n ? form : undefined };
  if (ratio?.d === 1n) note('Integers of over 15,000 digits are rounded for display.');
  return { text: certainDigits(toBall(x), style), exact: false, form };
}
