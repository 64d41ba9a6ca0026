import { type Call, type ToolDefinition, ToolError, structured } from '@plugdeck/core';
import * as z from 'zod';
import type { Answer, Question } from '../answer.ts';

const SIGNS = { add: '+', subtract: '-', multiply: '*', divide: '/' };

// A string keeps the digits that a JSON number would lose.
const operand = z
  .union([z.number(), z.string().max(10_000).describe('For over 15 digits')])
  .optional();

const parameters = z.object({
  expression: z
    .string()
    .max(100_000)
    .optional()
    .describe('Use a decimal point, and no commas in numbers'),
  operation: z
    .enum(['add', 'subtract', 'multiply', 'divide'])
    .optional()
    .describe('With a and b, instead of expression'),
  a: operand,
  b: operand,
  digits: z
    .int()
    .min(1)
    .max(1000)
    .default(20)
    .describe('Significant digits if rounded, 1-1000. Default 20'),
});

const output = z.object({
  reading: z.string(),
  result: z.string(),
  exact: z.boolean(),
  exactForm: z.string().optional(),
  notes: z.array(z.string()),
});

function operandText(name: string, value: number | string | undefined): string {
  if (value === undefined || value === '') throw new ToolError(`"operation" also needs "${name}".`);
  if (typeof value === 'number' && Math.abs(value) > Number.MAX_SAFE_INTEGER) {
    if (Number(value.toPrecision(15)) !== value) {
      throw new ToolError(
        `"${name}" has more digits than a JSON number keeps. Pass it as a string.`,
      );
    }
  }
  return `(${value})`;
}

function expressionOf({ expression, operation, a, b }: z.output<typeof parameters>): string {
  if (Boolean(expression?.trim()) === Boolean(operation)) {
    throw new ToolError('Pass either "expression", or "operation" with "a" and "b".');
  }
  if (!operation) return expression ?? '';
  return `${operandText('a', a)} ${SIGNS[operation]} ${operandText('b', b)}`;
}

function describe({ reading, result, exact, exactForm, notes }: Answer): string {
  const form = exactForm && exactForm !== reading ? exactForm : undefined;
  const status = exact
    ? `Exact.${form ? ` As a fraction: ${form}` : ''}`
    : `Approximate: rounded to the digits shown.${form ? ` Exactly: ${form}` : ''}`;
  return [`${reading} ${exact ? '=' : '≈'} ${result}`, status, ...notes].join('\n');
}

/** The `calculate` tool. `ask` passes a question to a worker. */
export const calculate = (
  ask: (question: Question, call: Call) => Promise<Answer>,
): ToolDefinition<typeof parameters, typeof output> => ({
  name: 'calculate',
  title: 'Calculator',
  description:
    'Use for any arithmetic. Exact decimals, fractions and big integers; says how it read the ' +
    'input and if it rounded. Examples: 2^300 mod 7 | 15% of 80 | 72 degF to degC | sin(30 deg) | ' +
    'r = 5%; 1000*(1+r)^10 | pmt(5%/12, 360, 2e5) | std([2, 4, 9]) | inv([[1, 2], [3, 4]]) | derivative(x^3, x)',
  keywords: 'math maths arithmetic convert units percent statistics loan interest',
  effect: 'read',
  annotations: { openWorldHint: false },
  parameters,
  output,
  async execute(args, call) {
    const answer = await ask({ expression: expressionOf(args), digits: args.digits }, call);
    return structured(describe(answer), answer);
  },
});
