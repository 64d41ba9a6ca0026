import { nearest } from '@plugdeck/core';
import { parse } from 'yaml';
import * as z from 'zod';

const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** Keys match in any letter case. Other programs' keys are ignored, but a misspelling is not. */
function keys<Shape extends z.ZodRawShape>(shape: Shape) {
  // A hint is not worth refusing a file for.
  const known = Object.keys(shape).filter((key) => key !== 'argument-hint');
  return z.preprocess((value, context) => {
    if (!isRecord(value)) return value;
    const entries = Object.entries(value).filter(([, item]) => item !== '');
    for (const [key] of entries) {
      const guess = known.includes(key.toLowerCase()) ? undefined : nearest(key, known);
      // "date" is no misspelling of "name", nor "argument-hint" of "arguments".
      if (guess?.startsWith(key.charAt(0).toLowerCase()) && key.length <= guess.length + 2) {
        context.addIssue(`unknown key "${key}". Did you mean "${guess}"?`);
      }
    }
    return Object.fromEntries(entries.map(([key, item]) => [key.toLowerCase(), item]));
  }, z.object(shape));
}

const Argument = keys({
  name: z.string().regex(/^\p{L}[\p{L}\p{N}_-]{0,63}$/u, 'use letters, digits, _ and -'),
  description: z.string().trim().optional(),
  required: z.stringbool().optional(),
  default: z.string().optional(),
  choices: z.array(z.string()).min(1).optional(),
  suggestions: z.array(z.string()).optional(),
})
  .refine((arg) => !(arg.required && arg.default), 'a required argument takes no default')
  .refine(
    (arg) => !arg.default || !arg.choices || arg.choices.includes(arg.default),
    'the default is not among the choices',
  )
  .transform((arg) => ({ ...arg, required: arg.required ?? false }));

// A bare name stands for a required argument.
const Item = z.preprocess(
  (item) => (typeof item === 'string' ? { name: item, required: 'true' } : item),
  Argument,
);

const FrontMatter = keys({
  name: z.string().optional(),
  title: z.string().trim().optional(),
  description: z.string().trim().optional(),
  'argument-hint': z.string().optional().catch(undefined),
  arguments: z.array(Item, 'expected a list, each item starting "- name:"').optional(),
});

// Claude Code's own example, `argument-hint: [number] [priority]`, is not valid YAML.
const BRACKETED_HINT = /^(argument-hint: *)([[<].*)$/im;

const RULE = /^---+[ \t]*$/;

/** The YAML at the top of a file, on its own line numbers, and the index of the line after it. */
export function splitFrontMatter(lines: string[]) {
  const first = lines.findIndex((line) => line.trim() !== '');
  if (!RULE.test(lines[first]?.trim() ?? '')) return { yaml: '', textStart: 0 };
  const last = lines.findIndex((line, index) => index > first && RULE.test(line));
  if (last < 0) throw new Error('the front matter has no closing "---" line.');
  const yaml = '\n'.repeat(first + 1) + lines.slice(first + 1, last).join('\n');
  return { yaml, textStart: last + 1 };
}

/** Reads YAML as people write it in front matter. */
export function parseYaml(yaml: string): unknown {
  // Text copied from a web page has no-break spaces where YAML needs plain ones.
  const spaced = yaml.replace(/^[ \u00A0-]+|:\u00A0/gm, (gap) => gap.replaceAll('\u00A0', ' '));
  const quoted = spaced.replace(
    BRACKETED_HINT,
    (_, key: string, hint: string) => key + JSON.stringify(hint.trim()),
  );
  // The failsafe schema keeps every value as text, so that a default of 3.10 does not become 3.1.
  return parse(quoted, { schema: 'failsafe', logLevel: 'error' });
}

/** Reads the front matter of a prompt file. */
export function parseFrontMatter(yaml: string) {
  const result = FrontMatter.safeParse(parseYaml(yaml) || {});
  if (result.success) return result.data;
  const problems = result.error.issues.map(
    ({ path, message }) => `${path.join('.') || 'front matter'}: ${message}`,
  );
  throw new Error(problems.join('; '));
}
