import type { Validator as JsonValidator } from '@cfworker/json-schema';
import type { StandardSchemaV1 } from '@modelcontextprotocol/server';
import { type JsonSchema, type Schema, type StandardSchema, isStandard } from '../plugin/schema.ts';
import { assertSchema, branchesOf, isRecord, toJsonSchema } from './json-schema.ts';
import { repair, valueAt } from './repair.ts';
import { type Issue, findUnknownKey } from './unknown-keys.ts';

/** A parsed value, or what is wrong with it. */
export type Checked<Value> = { value: Value; issues?: undefined } | { issues: Issue[] };

// A JSON string that holds an array of numeric strings takes two.
const REPAIR_ROUNDS = 3;
const ISSUES_SHOWN = 5;

/** One schema, a library's or plain JSON Schema, for arguments, settings and output alike. */
export class Validator<Value = Record<string, unknown>> {
  readonly #schema: StandardSchema<Value> | JsonSchema;
  readonly #io: 'input' | 'output';
  #json?: JsonSchema;
  #compiled?: JsonValidator;

  constructor(schema: StandardSchema<Value> | Schema, io: 'input' | 'output' = 'input') {
    assertSchema(schema);
    this.#schema = schema as StandardSchema<Value> | JsonSchema;
    this.#io = io;
  }

  /** The schema as clients see it. */
  get json(): JsonSchema {
    return (this.#json ??= toJsonSchema(this.#schema, this.#io));
  }

  /** Checks a value as it is. */
  async check(value: unknown): Promise<Checked<Value>> {
    const schema = this.#schema;
    if (isStandard(schema)) {
      const parsed = await schema['~standard'].validate(value);
      return parsed.issues ? { issues: flatten(parsed.issues) } : { value: parsed.value };
    }
    if (!this.#compiled) {
      const library = await import('@cfworker/json-schema');
      const draft = String(schema.$schema).includes('draft-07') ? '7' : '2020-12';
      const patterns = JSON.stringify(schema).includes('"pattern')
        ? await import('./linear-pattern.ts')
        : undefined;
      this.#compiled = new library.Validator(structuredClone(schema), {
        defaultDraft: draft,
        shortCircuit: false,
        regExp: patterns?.compilePattern,
      });
    }
    const { valid, errors } = this.#compiled.validate(JSON.parse(JSON.stringify(value)));
    if (valid) return { value: value as Value };
    const issues = errors
      .filter(({ keyword }) => !['properties', 'items', '$ref'].includes(keyword))
      .map(({ instanceLocation, error }) => ({
        path: instanceLocation.split('/').slice(1).map(keyOfPointer),
        message: error,
      }));
    return { issues };
  }

  /** Checks what a model sent, where `null` and `""` often stand for an argument left out. */
  readArguments(input: unknown): Promise<Checked<Value>> {
    return this.#read(input, true);
  }

  /** Checks what a person wrote. A blank is an error here: dropping it could lift a restriction. */
  async readSettings(input: unknown): Promise<Checked<Value>> {
    // With nothing written there is no key to misspell, and start-up skips the schema's conversion.
    const empty = isRecord(input) && Object.keys(input).length === 0;
    const checked = empty ? await this.check(input) : undefined;
    return checked && !checked.issues ? checked : this.#read(input, false);
  }

  // Refuses unknown keys, and mends what failed and has one reading.
  async #read(input: unknown, dropBlanks: boolean): Promise<Checked<Value>> {
    let value = input;
    for (let round = 0; ; round++) {
      const unknown = findUnknownKey(value, branchesOf(this.json), isStandard(this.#schema));
      if (unknown) return { issues: [unknown] };
      const checked = await this.check(value);
      if (!checked.issues) return checked;
      value = structuredClone(value);
      const mended = checked.issues.filter(({ path }) =>
        repair(value, this.json, path, dropBlanks),
      );
      if (mended.length > 0 && round < REPAIR_ROUNDS) continue;
      const absent = ({ path, message }: Issue) =>
        valueAt(value, path) === undefined && message.startsWith('Invalid');
      return {
        issues: checked.issues.map((issue) =>
          absent(issue) ? { ...issue, message: 'required, but missing' } : issue,
        ),
      };
    }
  }
}

const keyOfPointer = (step: string) =>
  decodeURIComponent(step).replaceAll('~1', '/').replaceAll('~0', '~');

type LibraryIssue = StandardSchemaV1.Issue & { code?: string; errors?: LibraryIssue[][] };

// zod reports a union as "Invalid input". If only one member has the right type, its issues say more.
function flatten(issues: readonly LibraryIssue[]): Issue[] {
  return Array.from(issues).flatMap(({ message, path = [], code, errors = [] }): Issue[] => {
    const issue = {
      message,
      path: Array.from(path, (step) => (typeof step === 'object' ? step.key : step)),
    };
    if (code !== 'invalid_union') return [issue];
    const [likely, ...others] = errors.filter((member) => member.every((one) => one.path?.length));
    if (!likely || others.length > 0) return [issue];
    return flatten(likely).map((inner) => ({ ...inner, path: [...issue.path, ...inner.path] }));
  });
}

/** Issues on one line, each led by its key. `under` is the path to the value that was checked. */
export function describeIssues(issues: readonly Issue[], under: readonly string[] = []): string {
  const lines = issues.slice(0, ISSUES_SHOWN).map(({ path, message }) => {
    const key = [...under, ...path].map(String).join('.').slice(0, 200);
    const sentence = /[.?]$/.test(message) ? message : `${message}.`;
    return key ? `"${key}": ${sentence}` : sentence;
  });
  if (issues.length > ISSUES_SHOWN) lines.push(`And ${issues.length - ISSUES_SHOWN} more.`);
  return lines.join(' ');
}
