// npm run bench [-- suite …]. Each file in suites/ default-exports a function that returns rows,
// or a table of its own.
import { execSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { cpus } from 'node:os';
import { inRepository } from '../scripts/launch.ts';
import type { Row } from './harness/measure.ts';

const figure = (value: number) =>
  Number(value.toPrecision(3)).toLocaleString('en-US', { maximumFractionDigits: 4 });

function line({ measure, unit, ours, peer, atMost }: Row) {
  const ratio = peer && ours / peer.value;
  const [reached, bound, suffix] =
    atMost === undefined ? [ratio, peer?.atMost, '×'] : [ours, atMost, ` ${unit}`];
  const verdict =
    reached !== undefined &&
    bound !== undefined &&
    `≤ ${bound}${suffix}: ${reached <= bound ? 'met' : '**missed**'}`;
  const cells = [
    measure,
    `${figure(ours)} ${unit}`,
    peer ? `${peer.name}: ${figure(peer.value)}` : '',
    ratio === undefined ? '' : `${ratio.toFixed(2)}×`,
    verdict || '',
  ];
  return `| ${cells.join(' | ')} |`;
}

const all = readdirSync(inRepository('bench/suites')).map((file) => file.replace(/\.ts$/, ''));
const chosen = process.argv.length > 2 ? process.argv.slice(2) : all;
const unknown = chosen.find((name) => !all.includes(name));
if (unknown) throw new Error(`There is no suite "${unknown}". The suites are ${all.join(', ')}.`);

execSync('npm install --ignore-scripts --no-audit --no-fund --loglevel=error', {
  cwd: inRepository('bench/peers'),
  stdio: ['ignore', 2, 2],
});
console.log(`Node ${process.version}, ${cpus().length} × ${cpus()[0]?.model}`);
for (const name of chosen) {
  const suite: { default(): Promise<Row[] | string> } = await import(`./suites/${name}.ts`);
  const found = await suite.default();
  const head = '| Measure | Plugdeck | Beside | Ratio | Target |\n| - | - | - | - | - |';
  const table = typeof found === 'string' ? found : [head, ...found.map(line)].join('\n');
  console.log(`\n### ${name}\n\n${table}`);
}
