import { TooLarge } from '../refusal.ts';

const SAFE = BigInt(Number.MAX_SAFE_INTEGER);
const GCD_LIMIT = 1n << 65_536n;

export const abs = (n: bigint) => (n < 0n ? -n : n);

/** The number of bits in `|n|`. */
export function bitLength(n: bigint): number {
  const size = abs(n);
  if (size < 0x1_0000_0000n) return 32 - Math.clz32(Number(size));
  const hex = size.toString(16);
  return (hex.length - 1) * 4 + 32 - Math.clz32(parseInt(hex.charAt(0), 16));
}

/** Division that rounds down. `d` is positive. */
export const floorDivide = (n: bigint, d: bigint) => (n < 0n ? (n - d + 1n) / d : n / d);

/** For safe integers from 0 up. Floats need no allocation. */
export const floatGcd = (a: number, b: number): number => (b === 0 ? a : floatGcd(b, a % b));

/** Throws `TooLarge` where Euclid's quadratic running time would show. */
export function gcd(first: bigint, second: bigint): bigint {
  let a = abs(first);
  let b = abs(second);
  for (let steps = 0; b > SAFE; steps++) {
    if (steps === 64 && b > GCD_LIMIT) throw new TooLarge();
    [a, b] = [b, a % b];
  }
  if (b <= 1n) return b === 1n ? 1n : a;
  return BigInt(floatGcd(Number(b), Number(a % b)));
}

/** The largest integer whose `degree`th power is at most `n`. */
export function integerRoot(n: bigint, degree: bigint): bigint {
  if (n < 2n) return n;
  const bits = BigInt(bitLength(n));
  if (degree >= bits) return 1n;
  // Newton's method must start above the root. The root of the top half is a close start.
  const half = bits / degree / 2n;
  let x = half > 0n ? (integerRoot(n >> (half * degree), degree) + 1n) << half : 4n;
  for (;;) {
    const next = ((degree - 1n) * x + n / x ** (degree - 1n)) / degree;
    if (next >= x) return x;
    x = next;
  }
}

/** Splits `n` as `outside² × inside`, finding the squares of small factors and whole squares. */
export function splitSquare(n: bigint): [outside: bigint, inside: bigint] {
  let [outside, inside] = [1n, n];
  for (let p = 2n; p < 1000n && p * p <= inside; p++) {
    for (; inside % (p * p) === 0n; inside /= p * p) outside *= p;
  }
  const root = integerRoot(inside, 2n);
  return root * root === inside ? [outside * root, 1n] : [outside, inside];
}

/** `from × (from + 1) × … × to`, multiplied in balanced halves. */
export function rangeProduct(from: bigint, to: bigint): bigint {
  if (from >= to) return from === to ? from : 1n;
  const middle = (from + to) / 2n;
  return rangeProduct(from, middle) * rangeProduct(middle + 1n, to);
}

/** `base ^ exponent mod modulus`, without building the power. The modulus is positive. */
export function powerMod(base: bigint, exponent: bigint, modulus: bigint): bigint {
  const reduced = ((base % modulus) + modulus) % modulus;
  let result = 1n;
  for (const bit of exponent.toString(2)) {
    result = (result * result * (bit === '1' ? reduced : 1n)) % modulus;
  }
  return result;
}

const WITNESSES = [2n, 3n, 5n, 7n, 11n, 13n, 17n, 19n, 23n, 29n, 31n, 37n, 41n];

/** Miller-Rabin. `undefined` for a likely prime above the bound that these witnesses prove. */
export function isPrime(n: bigint): boolean | undefined {
  if (n < 2n || WITNESSES.some((p) => n % p === 0n)) return WITNESSES.includes(n);
  const twos = bitLength((n - 1n) & (1n - n)) - 1;
  const passes = WITNESSES.every((witness) => {
    let x = powerMod(witness, (n - 1n) >> BigInt(twos), n);
    if (x === 1n) return true;
    for (let step = 0; step < twos; step++, x = (x * x) % n) if (x === n - 1n) return true;
    return false;
  });
  return passes && n >= 3_317_044_064_679_887_385_961_981n ? undefined : passes;
}
