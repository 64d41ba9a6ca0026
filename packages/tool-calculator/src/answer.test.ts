import { describe, expect, test } from 'vitest';
import { answer } from './answer.ts';

const ask = (expression: string, digits = 20) => answer({ expression, digits });

/** Rows of `input → result`. A result that starts with `≈` must be marked approximate. */
const rows = (table: string) =>
  table
    .trim()
    .split('\n')
    .map((row) => row.trim().split(' → '));

const RESULTS = {
  'divisions and subtractions that are no dates': `
    100/5/2 → 10
    1200/12/4 → 25
    24/2/12 → 1
    5000-10-20 → 4970
    30-10-15 → 5
    2027-1990 → 37
    2027 - 3 - 15 → 2009
    (3)/(15)/(2000) → 0.0001
    1.5e-05/10 → 0.0000015
    may = 3; 2 may → 6`,
  'money, as finance writes it': `
    $1,000,000 * 25 bps → 2500
    $2M * 25bps → 5000
    4.5% + 25 basis points → 0.0475
    0.25% to bps → 25 bp
    9600 bps * 80% → 7680 bps
    300 bps * 10 s → 3000 bit
    $5k + $2.5m → 2505000
    $1.2B / 300M → 4
    $50 * 10K → 500000
    $20/m * 3m → 60
    $2/kB * 500 B → 1
    $1000 * 5%/year * 3 years → 150
    $1000 * 5% * 6 months / 1 year → 25
    $50/h * 8 h → 400
    $600 / ($20/h) → 30 h
    ₹12,34,567 + ₹2 crore → 21234567
    $0.002 * 500 + $.50 + $-1k → -998.5`,
  'feet, fuel, percentages and choices': `
    5'11" to cm → 180.34 cm
    6′2″ - 5′11″ to in → 3 in
    1/2" + 3/4" → 1.25 in
    40°30'36" to deg → 40.51 deg
    30 mpg to L/100km → ≈7.8404861111111111111 L/100km
    8 L/100km to mpg → ≈29.401822916666666667 mpg
    8 L/100 km * 500 km → 40 L
    0.25 to % → 25%
    3/8 as a percentage → 37.5%
    2 * 10 choose 3 → 240`,
  // The rounded values are mpmath's.
  'the time value of money, and the normal distribution': `
    pmt(5%/12, 360, 200000) → ≈-1073.6432460242779697
    pmt(0, 10, 100) → -10
    pv(10%, 1, 0, 110) → -100
    fv(10%, 2, -100, -1000, 1) → 1441
    npv(10%, [110, 121]) → 200
    irr(-100, 110) → 0.1
    irr(-100, 50, 50) → 0
    irr([-70000, 12000, 15000, 18000, 21000, 26000]) → ≈0.086630948036531614293
    irr(-100, 150, -60, 50) → ≈0.3314128589322743411
    normcdf(130, 100, 15) → ≈0.9772498680518207928
    normcdf(-13) → ≈6.1171643995498796823e-39
    normcdf(-40) → ≈3.6558935409150297037e-350
    normcdf(1e9) → ≈1
    norminv(0.975) → ≈1.9599639845400542355
    norminv(1e-300) → ≈-37.047096299361199237
    norminv(normcdf(-12.5)) → ≈-12.5`,
  'exact arithmetic': `
    0.1 + 0.2 → 0.3
    2^300 → ${2n ** 300n}
    100! / 98! → 9900
    25! → 15511210043330985984000000
    2^300 mod 7 → 1
    7^(10^30) mod 100 → 1
    10^70 + 1 - 10^70 → 1
    1/3 * 3 → 1
    1e-20 == 0 → false
    floor(2.9999999999999) → 2
    round(2.675, 2) → 2.68
    round(-2.5) → -3
    round(1250, -2) → 1300
    trunc(-2.7) → -2
    0.1^50 → 1e-50
    -7 mod 3 → 2
    5.5 mod 2 → 1.5
    combinations(52, 5) → 2598960
    permutations(5, 2) → 20
    gcd(12, 18) + lcm(4, 6) → 18
    [isprime(2^61 - 1), isprime(3215031751), isprime(1)] → [true, false, false]
    0xff + 0b11 to hex → 0x102`,
  'roots, logarithms and angles that come out exact': `
    log(8, 2) → 3
    log(8, 4) → 1.5
    log10(1e-300) → -300
    ln(e) → 1
    ln(exp(2.5)) → 2.5
    sqrt(2)^2 → 2
    sqrt(2) * sqrt(8) → 4
    (-8)^(1/3) → -2
    sin(pi) → 0
    cos(1e30 * pi) → 1
    sin(30°) → 0.5
    tan(45 deg) → 1
    sin(3pi/2 rad) → -1
    acos(-0.5) to deg → 120 deg
    sqrt(-4) → 2i
    e^(i * pi) → -1
    (1 + 2i) / (3 - i) → 0.1 + 0.7i`,
  'rounded values': `
    1/3 → ≈0.33333333333333333333
    10^30 / 3 → ≈3.3333333333333333333e29
    0.5! → ≈0.88622692545275801365
    gamma(-2.5) → ≈-0.94530872048294188123
    erf(1) → ≈0.84270079294971486934
    erf(100) → ≈1
    9^9^9 → ≈4.2812477317574704804e369693099
    sin(1e22) → ≈-0.85220084976718880177
    sqrt(2) + 1e200 - 1e200 → ≈1.4142135623730950488
    (1 - cos(1e-40)) / 1e-80 → ≈0.5
    exp(pi * sqrt(163)) - 262537412640768744 → ≈-7.4992740280181431112e-13
    log(2^100 + 1, 2) → ≈100
    sin(1)^2 + cos(1)^2 - 1 → ≈0`,
  percentages: `
    15% of 80 → 12
    200 + 10% → 220
    200 + 10% + 5 → 225
    100 - 10% - 10% → 81
    200 + 10% of 50 → 205
    10% + 5% → 0.15
    2 + 5% → 2.1
    x = 1; x + 5% → 1.05
    1.99 + 8% → 2.1492
    price = 1.50; price - 10% + 10% → 1.485
    3 * $0.25 + 8% → 0.81
    $1 - 20% - 30% → 0.56
    [1.5, $0.50] + 10% → [1.65, 0.55]
    [$0.50, $0.25] + 10% → [0.55, 0.275]
    100 + [10%, 20%] → [110, 120]
    80 - 100% → 0
    50 percent of 200 → 100
    r = 5%; f(r) = 100 + r; f(3) → 103
    r = 5%; derivative(r^2 + r, r, 3) → 7
    1.5 kg + 10% → 1.65 kg
    20% off 80 → 64
    tax = 8%; 100 + tax → 108
    17 % 5 → 2
    17%5 → 2
    17 % -5 → -3`,
  'input as people type it': `
    （3＋4）×2 → 14
    6÷4 → 1.5
    5−8 → -3
    2**10 → 1024
    5² → 25
    10⁻³ → 0.001
    √16 → 4
    1½ + ¼ → 1.75
    3 x 4 = → 12
    5!==120 → true
    Math.sqrt(9) + SQRT(4) → 5
    1,234.5 * 2 → 2469
    1,234,567 + 1_000 → 1235567
    12,34,567 → 1234567
    1,200 * 0.5 → 600
    1,234 + 1 → 1235
    $1,200 * 5% → 60
    sum(£1,200,£300.50) → 1500.5
    -$20/h * 40 h → -800
    2.5 million → 2500000
    3 million / 2 million → 1.5
    2x3x4 + 1.0x10^3 + 0x10 → 1040
    x1 = 5; 2x1 → 10
    2⁵⁺¹ → 64
    [2π-π, 3 π] / π → [1, 3]
    [90°-30°] → [60 deg]
    [1 - 2, 3-4, (5 -6)] → [-1, -1, -1]
    2[1, 2] → [2, 4]
    a = [1, 2; 3, 4]; a(a + 1) → [[10, 13], [22, 29]]
    12 ÷ 2 ÷ 3 → 2`,
  'spellings of Python, spreadsheets and LaTeX': String.raw`
    -7 // 2 → -4
    pow(7, 10**30, 100) → 1
    2**100%(10**9+7) → 976371285
    np.sqrt(9) + statistics.variance([1, 3]) → 5
    COS(PI()) + FACT(3) + COMBIN(5, 2) + LOG(8, 2) → 18
    \frac{1 + \sqrt{9}}{\frac{1}{2}} \times 2^{1 + 1} → 32
    \left(1 + 50\%\right) \cdot \sin(30^\circ) \div e^{i\pi} → -0.75`,
  units: `
    5 km/h to m/s → ≈1.3888888888888888889 m/s
    72 degF to degC → ≈22.222222222222222222 degC
    -40°C to °F → -40 degF
    30 degC - 20 degC to degF → 18 deltaF
    20 degC + 9 deltaF → 25 degC
    mean(20 degC, 30 degC) → 25 degC
    100 km / 50 km/h → 2 h
    60 mph * 30 min → 30 mi
    5 ft 3 in in cm → 160.02 cm
    2.54 cm in in → 1 in
    1/2 cup to fl oz → 4 floz
    1 acre to sq ft → 43560 ft^2
    3 kg * 9.8 m/s^2 → 29.4 N
    4.18 J/(g K) * 10 g * 5 K → 209 J
    1 GB / 10 Mbps → 800 s
    1 GiB to MB → 1073.741824 MB
    1 lbf to N → 4.4482216152605 N
    1 hp to W → 745.69987158227022 W
    1 km / 1 m → 1000
    sqrt(1 ha) → 100 m
    1 mi > 1600 m → true
    1/2 cup / 1/4 cup → 2
    (5 deltaC + 300 K) to degC → 31.85 degC
    (300 K - 280 K) to deltaF → 36 deltaF
    (0 K + 600 J / (2 J/K)) to degC → 26.85 degC
    (300 K + 100 J / (20 J/K)) to degC → 31.85 degC
    median(300 K, 310 K) to degC → 31.85 degC
    mean(300 K, 310 K) to degC → 31.85 degC
    300 K - 280 K > 30 deltaF → true
    3 km - 1 km > 1 mi → true
    4.18 J/(g °C) * 10 g * (25 °C - 20 °C) → 209 J
    9 degF/min * 1 min to K → 5 K
    2 rad/s * 3 m to m/s → 6 m/s
    4pi to deg → 720 deg
    2 Cal to kJ → 8.368 kJ
    t = 2; 5 t → 10
    t = 2 s; 3 m/s*t → 6 m
    m = 5; m * 2 kg to g → 10000 g`,
  'matrices and statistics': `
    det([[1, 2], [3, 4]]) → -2
    det([0.5, 1/3; 0.25, 2]) * 12 → 11
    det([sqrt(2), 1; 1, sqrt(8)]) → 3
    solve([0, 0.5; ln(2), 0], [1, ln(8)]) → ≈[3, 2]
    inv([1, 2; 3, 4]) → [[-2, 1], [1.5, -0.5]]
    solve([[2, 1], [1, 3]], [3, 5]) → [0.8, 1.4]
    [1, 1; 1, 0]^10 → [[89, 55], [55, 34]]
    [1, 2; 3, 4] * [1, 1] → [3, 7]
    rank([1, 2, 3; 2, 4, 6; 1, 0, 1]) → 2
    trace(transpose([1, 2; 3, 4])) → 5
    cross([1, 0, 0], [0, 1, 0]) → [0, 0, 1]
    norm([3, 4]) → 5
    sum(seq(1, 100)^2) → 338350
    median(10, 1, 3, 2) → 2.5
    mode(1, 2, 2, 3) → 2
    pstdev(2, 4, 4, 4, 5, 5, 7, 9) → 2
    variance([1e20 + 1, 1e20 + 2, 1e20 + 3]) → 1
    percentile([1, 2, 3, 4], 25) → 1.75
    corr([1, 2, 3], [6, 4, 2]) → -1`,
  'variables, functions and derivatives': `
    r = 5%; 1000 * (1 + r)^2 → 1102.5
    a = 1; f(x) = x + a; g(a) = f(a); g(10) → 11
    derivative(x^3 + 2x, x) → 3 * x^2 + 2
    derivative("x / (x + 1)", "x") → 1 / (x + 1)^2
    derivative(a * e^(2x), x) → 2 * a * e^(2 * x)
    derivative(derivative(x^4, x), x) → 12 * x^2
    derivative(4.9t^2, t, 3) → 29.4
    derivative(16 feet/s^2 * t^2, t, 2 s) → 64 ft/s
    derivative(0.5 g t^2 + 3 t * theta * eta, t) → g * t + 3 * theta * eta
    f(x) = x^3; g(x) = derivative(f(x), x); g(2) → 12`,
};

describe.each(Object.entries(RESULTS))('%s', (_, table) => {
  test.each(rows(table))('%s', (input, expected) => {
    const { result, exact, reading } = ask(input);
    expect(exact ? result : `≈${result}`).toBe(expected);
    expect(ask(reading).result).toBe(result);
  });
});

test.each(
  rows(`
    1/0 → Division by zero
    0/0 → Division by zero
    0^-1 → Division by zero
    1 / sin(pi) → Division by zero
    tan(90 deg) → undefined
    ln(0) → undefined
    asin(2) → -1 to 1
    (-3)! → undefined
    0,234 * 2 → decimals with a point
    $5 + €5 → cannot mix
    $5 + A$5 → plain number
    €1.200 * 2 → plain number
    1,200 € * 2 → plain number
    1,5 + 2 → decimals with a point
    1.234,5 → decimals with a point
    sum(1,000, 2,000) → one number or several
    mean(1,5, 2,5) → one number or several
    sqrt(1,234.5) → takes 1 argument
    6/2(1+2) → (6 / 2) * (1 + 2) or 6 / (2 * (1 + 2))
    1/2pi → Ambiguous
    100/4 s → could be either
    17%-5 → percentage or a remainder
    1 - 20% - 30% → points or a share
    0.6 * 10% + 4% → points or a share
    r = 0.08; g = 2%; 100 / (r - g) → points or a share
    f(r) = r - 2%; f([5, 0.08]) → points or a share
    0.99 + 8% → points or a share
    (1 + 5%)^2 - 5% → points or a share
    (1 + 5%)^20 - 100% → points or a share
    $5 / $100 + 2% → points or a share
    50 / 10% of 200 → Ambiguous
    5%(200) → percentage or a remainder
    3/4 ÷ 1/2 → a / (1/2)
    1/2 million → Ambiguous
    1/50 Hz → could be either
    5!=121 → factorial
    17^-1 mod 3120 → modular inverse
    [1 -2] → separate two entries
    [1, 2 +3] → separate two entries
    det([1 -2; 3 -4]) → separate two entries
    [2 m 3 m] → separate two entries
    6/2sqrt(3) → (6 / 2) * (sqrt(3))
    [pi e] → separate two entries
    [[1 2] [3 4]] → separate two entries
    a = [1, 2; 3, 4]; a[0, 1] → by index
    a = [5, 6]; a(2) → by index
    inv([1, 2; 3, 4])[0, 1] → by index
    mean((100,200,300)) → one number or several
    {100,200,300} * 2 → list in [ ]
    round(2,500 * 1.2) → one number or several
    sum(range(1, 101)) → seq(first, last)
    sum(i^2, i, 1, 10) → not an index
    LOG(100) → base 10
    CEILING(23, 5) → multiple
    ATAN2(1, 2) → x first
    np.std([1, 2]) → Cannot read
    len([[1, 2], [3, 4]]) → Unknown function
    2\\frac{1}{2} → LaTeX is not read
    pow([1, 2; 3, 4], 2) → matrix power
    variance(1, i) → real values
    m = 2 kg; g = 9.8 m/s^2; m * g → variable or the unit
    h = 10 m; 36 km/h → variable or the unit
    g = 9.8; 4.18 J/(g K) → variable or the unit
    f(m) = m * 9.8 m/s^2; f(2 kg) → variable or the unit
    180 to rad → degrees or radians
    degrees(atan(0.1)) to deg → degrees already
    (300 K - 280 K) to degC → temperature or a change
    std(300 K, 310 K) to degC → temperature or a change
    (300 K - 280 K) / 2 to degC → temperature or a change
    2 * (300 K - 280 K) to degF → temperature or a change
    round(abs(280 K - 300 K)) to degC → temperature or a change
    (300 K - 280 K + 1 K) to degC → temperature or a change
    d = (30 degC - 20 degC) to K; d to degF → temperature or a change
    100 J / (4.18 J/K) to degC → 0 K + (…)
    300 K - 280 K > 10 degC → temperature or a change
    10 degC < 300 K - 280 K → temperature or a change
    (18 deltaF to deltaC) > 5 degC → not a difference
    9 degF/min * 1 min > 5 degC → not a difference
    1 rad/s to Hz → do not match
    60 rpm * 2 m to m/s → do not match
    derivative(ax^2 + bx, x) → "ax" is one name
    derivative(ft + t^2, t) → "ft" is one name
    derivative(mg, m) → "mg" is one name
    derivative(x * sinx, x) → "sinx" is one name
    derivative(X^2, x) → "X" is one name
    f(x) = x^2; derivative(f, x) → Write f(x)
    percentile([1, 2, 3], 0.9) → quantile(list, 0.9)
    percentile([1, 2, 3], 90%) → quantile(list, 0.9)
    5!! → ambiguous
    1 000 → Expected an operator
    10₂ → Cannot read
    [1, 2; 3, 4]' → transpose
    sin 30 → brackets
    sin²(1) → sin(x)^2
    2x + 3 = 7 → not solved
    1 + 1; 2 + 2 → use a list
    config({number: "number"}) → Cannot read
    import("fs") → Unknown function
    constructor → Unknown name
    to = 1 → is an operator
    5 KG → Did you mean "kg"
    1 ton to kg → ambiguous
    5 kg + 2 m → kg and m
    30 deg + 60 → do not match
    60 rpm to Hz → do not match
    72 F to C → degC and degF
    20 degC + 50 degF → temperature or a change
    8.3 J/K * 25 degC → use K
    4 J/kg K → need brackets
    inv([1, 2; 2, 4]) → singular
    [1, 2] * [3, 4] → dot(a, b)
    [1, 2] + [1, 2, 3] → differ in size
    std([2, 4], 1) → no options
    derivative(ln(x), x, -1) → logarithm
    derivative(abs(x), x, 0) → Division by zero
    derivative(floor(x), x) → no rule
    e = 5; derivative(e^x, x, 1) → cannot be variables
    x = 2; y = x^2; derivative(y, x) → Define a function
    sin(1)^2 + cos(1)^2 == 1 → cannot establish
    sin(10^5000) → cannot establish
    sqrt(2) + 1e5000 - 1e5000 → cannot establish
    3/15/2027 - 1/5/2027 → calculate_date
    2027-3-15 - 2027-1-5 → calculate_date
    2027-01-02 → calculate_date
    7/4/1776 → calculate_date
    15.3.2027 + 30 → calculate_date
    3/15/27 → calculate_date
    12/4/26 + 30 → calculate_date
    12/6/25 - 10/5/25 → calculate_date
    03/2027 - 01/2027 → calculate_date
    20270315 - 20270105 → calculate_date
    March 15, 2027 - 5 Jan 2027 → calculate_date
    today + 90 days → calculate_date
    5pm - 2pm → calculate_date
    1000000 * 25 bps → basis points or bits
    $1000 * 5% * 3 years → money times year
    p = $1000; t = 18 months; round(p * 1.1) * 5% * t to years → money times year
    f(x) = x * 8 h; f($50) → money times h
    [$3, $4] * 5 kg → money times kg
    $20/h * 8 h * 5 days → money times
    $50 * 3 kg/day → money times
    $100 pm * 12 → after money
    £3bn / 67m → a count or a measure
    7B * 2 bytes → 7 billion
    6'-2" → Cannot read
    5 m^2 to mpg → do not match
    10-1 choose 2 → Ambiguous
    irr(-100, 230, -132) → several rates
    irr(100, 200) → both a negative
    normcdf(-1, 1) → standard deviation
    norminv(1) → below 1
    ones(3e7) → 100,000 entries
    identity(1000) → 100,000 entries
    seq(1, 50000) → over 15,000 characters
    1e9! → too large
    9^9^9^9 → too large`),
)('refuses %s', (input, message) => {
  expect(() => ask(input)).toThrow(message);
});

test.each(
  rows(`
    max(1,234.5) → max(1, 234.5)
    2(3)/4 → 2 * 3 / 4
    8/2*4 → (8 / 2) * 4
    -2^2 → -(2^2)
    2^3^2 → 2^(3^2)
    200 + 10% → 200 * (1 + 10%)`),
)('shows how it read %s', (input, reading) => {
  expect(ask(input).reading).toBe(reading);
});

test.each(
  rows(`
    1/3 + 1/6 → 1/2
    sqrt(8) → 2*sqrt(2)
    atan(1) → pi/4
    5 km/h to m/s → (25/18) m/s`),
)('gives %s in closed form too', (input, form) => {
  expect(ask(input).exactForm).toBe(form);
});

test.each(
  rows(`
    log(100) → base e
    1,234 + 1 → groups thousands
    $5 * 2 → plain numbers
    500 km / $20 → km per unit of money
    1000 * 5% * 3 years → 5%/year
    pmt(5%, 10, 100) → paid out is negative
    npv(10%, -100, 121) → about 10.
    sin(30) → radians
    std(1, 2) → n - 1
    1 gal to L → US gallon
    sin(1) - sin(1) → may or may not be exactly zero`),
)('states the convention behind %s', (input, text) => {
  expect(ask(input).notes.join()).toContain(text);
  expect(ask('1').notes).toEqual([]);
});

test('a line break ends a statement, but not after an operator', () => {
  expect(ask('\uFEFFx = 2\r\n\r\ny = x +\r\n 1\r\nx * y\r\n').result).toBe('6');
  expect(() => ask('x = 2\n- 1')).toThrow('Join the lines');
});

test('long input works, and deep input is refused', () => {
  expect(ask(`${'1+'.repeat(20_000)}1`).result).toBe('20001');
  expect(() => ask(`${'('.repeat(101)}1${')'.repeat(101)}`)).toThrow('100 deep');
  expect(() => ask(`${'-'.repeat(1000)}1`)).toThrow('nested too deeply');
});

test('gives as many digits as asked for', () => {
  expect(ask('pi', 3).result).toBe('3.14');
  expect(ask('pi', 1000).result).toMatch(/^3\.14159\d{985}216420199$/);
});
