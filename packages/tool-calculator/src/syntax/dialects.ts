import { refuse } from '../refusal.ts';
import { type Node, namesIn } from './tree.ts';

/** Calls, by spelling and count of arguments, that mean something else in a spreadsheet. */
const SPREADSHEET: [RegExp, string][] = [
  [/^(?:LOG|Log) 1$/, 'takes base 10. Write log10(x) or ln(x)'],
  [/^ATAN2 2$/, 'takes x first. Write atan2(y, x)'],
  [
    /^(?:FLOOR|CEILING|ceiling) 2$/,
    'rounds to a multiple. Write m * floor(x / m) or m * ceil(x / m)',
  ],
];

/** Refuses a call that other programs answer differently, so that it has no one meaning. */
export function refuseDialect(
  written: string,
  args: Node[],
  isVariable: (name: string) => boolean,
) {
  const [, difference] = SPREADSHEET.find(([call]) => call.test(`${written} ${args.length}`)) ?? [];
  if (difference) refuse(`In a spreadsheet, ${written} ${difference}.`);
  if (/^range$/i.test(written)) {
    refuse(
      'range may or may not include its end. Write seq(first, last), which does, or max - min.',
    );
  }
  const [term, index] = args;
  if (!/^(?:sum|prod|product)$/i.test(written) || !term || index?.kind !== 'name') return;
  if (args.length === 4 && !isVariable(index.name) && namesIn(term).has(index.name)) {
    refuse(`${written} takes values, not an index and its bounds. Write ${written}(seq(1, 10)^2).`);
  }
}
