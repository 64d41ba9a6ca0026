import type { Listing } from '@plugdeck/core';
import { isRecord } from '@plugdeck/core/host';

type Tool = Pick<Listing['tools'][number], 'name' | 'description'> & { inputSchema: Schema };
type Schema = Record<string, unknown>;

/** Something about a tool that not every client handles. */
export interface Problem {
  /** Absent when it is about the whole list. */
  tool?: string;
  /** `rejected`: some client refuses or mangles it. `style`: a rule for Plugdeck's own tools. */
  level: 'rejected' | 'style';
  message: string;
  fix: string;
}

type Found = false | [level: Problem['level'], message: string, fix: string];

// Gemini CLI allows 63 characters, of which `mcp_plugdeck_` takes 13. Cursor allows one more.
const LONGEST_NAME = 50;
const MOST_TOOLS = 128;
const USUAL_TOOLS = 40;

/** What clients send a model about a tool: its name, description and schema, as compact JSON. */
export function listedText({ name, description, inputSchema }: Tool): string {
  return JSON.stringify({ name, description, inputSchema: { ...inputSchema, $schema: undefined } });
}

/** Every schema inside a schema, with the argument that it describes. */
function* schemasIn(schema: unknown, path = ''): Generator<[string, unknown]> {
  yield [path, schema];
  if (!isRecord(schema)) return;
  for (const key of ['properties', 'patternProperties', '$defs', 'definitions']) {
    for (const [name, one] of Object.entries(isRecord(schema[key]) ? schema[key] : {})) {
      yield* schemasIn(one, path ? `${path}.${name}` : name);
    }
  }
  for (const key of ['items', 'prefixItems', 'additionalProperties', 'anyOf', 'oneOf', 'allOf']) {
    for (const one of [schema[key]].flat().filter(isRecord)) {
      yield* schemasIn(one, key.endsWith('Of') ? path : `${path}[]`);
    }
  }
}

/** The bounds and the default that a description does not repeat. Codex drops the keywords. */
function unspoken(schema: Schema, toolDescription = '') {
  const own = typeof schema.description === 'string' ? schema.description : '';
  const words = `${own} ${toolDescription}`.replace(/(?<=\d),(?=\d{3})/g, '').toLowerCase();
  const obvious = new Set<unknown>([undefined, false, '', 0]);
  return ['default', 'minimum', 'maximum', 'maxItems'].filter((key) => {
    const value = schema[key];
    // These only guard the server: no model comes near them.
    if (key !== 'default' && Number(value) >= (key === 'maxItems' ? 1000 : 1_000_000)) return false;
    if (obvious.has(value) || (key === 'minimum' && value === 1)) return false;
    if (typeof value === 'number')
      return !words.match(/\d+(?:\.\d+)?/g)?.includes(String(Math.abs(value)));
    return !words.includes(typeof value === 'string' ? value.toLowerCase() : 'default');
  });
}

function inSchema([path, schema]: [string, unknown], { description }: Tool): Found[] {
  const it = path ? `The argument "${path}"` : 'Its schema';
  if (!isRecord(schema)) {
    return [
      ['rejected', `${it} is a boolean schema, which Gemini models reject.`, 'Give it a type.'],
    ];
  }
  const silent = unspoken(schema, description);
  return [
    '$ref' in schema && [
      'rejected',
      `${it} uses $ref, which older Codex shows as a string.`,
      'Write the schema out in place.',
    ],
    Array.isArray(schema.type) && [
      'rejected',
      `${it} has a list of types, which Gemini models reject.`,
      'Use one type; make it optional rather than nullable.',
    ],
    [schema.type].flat().includes('array') &&
      !schema.items && [
        'rejected',
        `${it} is an array without "items", which VS Code rejects.`,
        'Add "items".',
      ],
    silent.length > 0 && [
      'style',
      `${it} has a ${silent.join(' and ')} that Codex drops.`,
      'Repeat it in the description.',
    ],
  ];
}

function inTool(tool: Tool): Found[] {
  const { name, description = '', inputSchema } = tool;
  const union = ['anyOf', 'oneOf', 'allOf'].find((key) => key in inputSchema);
  const oddArgument = Object.keys(
    isRecord(inputSchema.properties) ? inputSchema.properties : {},
  ).find((key) => !/^[\w.-]{1,64}$/.test(key));
  const bytes = Buffer.byteLength(JSON.stringify(inputSchema));
  return [
    name.length > LONGEST_NAME && [
      'rejected',
      `Its name has ${name.length} characters; Cursor and Gemini CLI leave room for ${LONGEST_NAME}.`,
      'Shorten the name, or its prefix in the config.',
    ],
    /[^\w-]/.test(name) && [
      'rejected',
      'Its name has a character that Codex replaces with "_".',
      'Use letters, digits and "_".',
    ],
    !/^(?=.{1,40}$)[a-z][a-z\d]*(?:_[a-z\d]+)*$/.test(name) && [
      'style',
      'Its name is not snake_case of at most 40 characters.',
      'Rename it.',
    ],
    description.trim() === '' && ['style', 'It has no description.', 'Say when to use it.'],
    description.length > 4096 && [
      'rejected',
      'Claude Code cuts its description at 4,096 characters.',
      'Shorten it.',
    ],
    inputSchema.type !== 'object' && [
      'rejected',
      'Its schema is not an object.',
      'Wrap the arguments in an object.',
    ],
    union !== undefined && [
      'rejected',
      `Its schema has ${union} at the root, which Claude Code flattens or skips.`,
      'Use one object with optional arguments.',
    ],
    oddArgument !== undefined && [
      'rejected',
      `Claude Code rejects the argument name "${oddArgument}".`,
      'Use 1 to 64 letters, digits, "_", "." or "-".',
    ],
    bytes > 5000 && [
      'rejected',
      `Its schema has ${bytes} bytes; past 5,000, Codex drops its descriptions.`,
      'Shorten it, or split the tool.',
    ],
    ...[...schemasIn(inputSchema)].flatMap((one) => inSchema(one, tool)),
  ];
}

/** What some client would reject in a list of tools, and what breaks the rules for built-in ones. */
export function lintTools(tools: readonly Tool[]): Problem[] {
  const problems = (found: Found[], tool?: string) =>
    found
      .filter((one) => one !== false)
      .map(([level, message, fix]) => ({ tool, level, message, fix }));
  const inCodex = (name: string) => name.replace(/\W/g, '_');
  const firstNamed = new Map(tools.toReversed().map(({ name }) => [inCodex(name), name]));
  const fewer = 'Set "toolSearch": true, turn off plugins, or hide tools with "deny".';
  return [
    ...problems([
      tools.length > MOST_TOOLS && [
        'rejected',
        `There are ${tools.length} tools; VS Code sends at most ${MOST_TOOLS}.`,
        fewer,
      ],
      tools.length > USUAL_TOOLS && ['style', `There are more than ${USUAL_TOOLS} tools.`, fewer],
    ]),
    ...tools.flatMap((tool) => {
      const twin = firstNamed.get(inCodex(tool.name));
      const clash: Found = twin !== tool.name && [
        'rejected',
        `Codex reads its name and "${twin}" as the same.`,
        'Rename one of them.',
      ];
      return problems([clash, ...inTool(tool)], tool.name);
    }),
  ];
}
