import { peer } from '../harness/adders.ts';
import type { Send } from '../harness/clients.ts';
import { type Row, median, overStdio, timed } from '../harness/measure.ts';
import { type Program, gateway } from '../harness/server.ts';

// 2 on the diagonal and 1 elsewhere: the determinant is the size plus one.
const matrix = Array.from({ length: 30 }, (_, i) =>
  Array.from({ length: 30 }, (_, j) => (i === j ? 2 : 1)),
);
const prices = Array.from({ length: 5000 }, (_, n) => `${n}.25`);

const CASES: [measure: string, expression: string, answer: string, runs: number][] = [
  ['Compound interest', '1000 * (1 + 0.05 / 12)^360', '4467.744314006', 2000],
  ['Sine and logarithm', 'sin(1.3) + log(7)', '2.909468334472', 2000],
  ['Determinant, 30 × 30', `det(${JSON.stringify(matrix)}) * 1001`, '31031', 20],
  ['Mean of 5,000 decimals', `mean([${prices.join(', ')}])`, '2499.75', 20],
];

async function ask(send: Send, expression: string, answer: string) {
  const result = await send('tools/call', { name: 'calculate', arguments: { expression } });
  const text = result.content?.[0]?.text;
  if (!text?.includes(answer)) throw new Error(`Expected ${answer}, not ${text}.`);
}

/** Wall times in ms, since the calculator's CPU time is spent in another process. */
function times(program: Program): Promise<number[]> {
  const started = performance.now();
  return overStdio(program, async (send) => {
    await ask(send, '111 * 111', '12321');
    const results = [performance.now() - started];
    for (const [, expression, answer, runs] of CASES) {
      const samples: number[] = [];
      while (samples.length < runs) samples.push(await timed(() => ask(send, expression, answer)));
      results.push(median(samples));
    }
    return results;
  });
}

/** The calculator over stdio, beside mathjs at 64 digits. */
export default async function calculator(): Promise<Row[]> {
  const [ours, theirs] = [await times(gateway()), await times(peer('mathjs'))];
  return ['From spawn to the first answer', ...CASES.map(([measure]) => measure)].map(
    (measure, index) => ({
      measure,
      unit: 'ms',
      ours: ours[index] ?? NaN,
      peer: { name: 'SDK 2 with mathjs', value: theirs[index] ?? NaN, atMost: 0.5 },
    }),
  );
}
