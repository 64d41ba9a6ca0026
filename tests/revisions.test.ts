import { readFileSync } from 'node:fs';
import { Ajv } from 'ajv';
import { Ajv2020 } from 'ajv/dist/2020.js';
import addFormats from 'ajv-formats';
import { describe, expect, it } from 'vitest';
import { findFixture } from './support/environment.ts';
import { fixture, run } from './support/gateway.ts';
import { asLines, initialize, messagesIn, request, stateless } from './support/wire.ts';

const folder = findFixture('schemas');
const PLUGINS = [
  '--plugins',
  [
    'system',
    'calculator',
    'prompts',
    fixture('conformance-plugin.js'),
    fixture('probe-plugin.js'),
  ].join(),
];
const call = (name, args) => [
  'CallToolResult',
  'tools/call',
  { name, arguments: args, _meta: { progressToken: name } },
];

const REQUESTS = [
  ['ListToolsResult', 'tools/list'],
  ['ListPromptsResult', 'prompts/list'],
  ['ListResourcesResult', 'resources/list'],
  ['ListResourceTemplatesResult', 'resources/templates/list'],
  ...[
    'test_audio_content',
    'test_multiple_content_types',
    'test_error_handling',
    'test_tool_with_logging',
    'link',
    'numbers',
    'get_time',
  ].map((name) => call(name)),
  call('wait', { ms: 1 }),
  call('calculate', { expression: '1/3' }),
  ['ReadResourceResult', 'resources/read', { uri: 'test://static-binary' }],
  ['ReadResourceResult', 'resources/read', { uri: 'help://usage' }],
  ['GetPromptResult', 'prompts/get', { name: 'test_prompt_with_image' }],
  [
    'CompleteResult',
    'completion/complete',
    { ref: { type: 'ref/prompt', name: 'code_review' }, argument: { name: 'language', value: '' } },
  ],
];

// The schemas allow any further field. Closing these types shows a field that a revision lacks.
const CLOSED =
  /^(?:Tool|Prompt|Resource|ResourceTemplate|\w+Content|(?:List\w+|CallTool|ReadResource|GetPrompt)Result)$/;

function validatorOf(revision) {
  const schema = JSON.parse(readFileSync(`${folder}/mcp-${revision}.json`, 'utf8'));
  const key = schema.$defs ? '$defs' : 'definitions';
  for (const [name, type] of Object.entries(schema[key])) {
    if (CLOSED.test(name) && type.properties) type.additionalProperties = false;
  }
  const ajv = addFormats(new (schema.$defs ? Ajv2020 : Ajv)({ strict: false })).addSchema(
    schema,
    'mcp',
  );
  return (type, value) =>
    ajv.validate(`mcp#/${key}/${type}`, value) ? [] : [`${type}: ${ajv.errorsText()}`];
}

describe.skipIf(!folder)('the published schemas', () => {
  it.each(['2024-11-05', '2025-03-26', '2025-06-18', '2025-11-25', '2026-07-28'])(
    'accept all that a %s client is sent',
    async (revision) => {
      const modern = revision === '2026-07-28';
      const opening = modern ? request(0, 'server/discover') : initialize(revision);
      const requests = [
        opening,
        ...REQUESTS.map(([, method, params], index) => request(index + 1, method, params)),
      ];
      const types = [
        modern ? 'DiscoverResult' : 'InitializeResult',
        ...REQUESTS.map(([type]) => type),
      ];
      const { stdout } = await run(PLUGINS, {
        input: asLines(...requests.map((one) => (modern ? stateless(one) : one))),
      });

      const errorsIn = validatorOf(revision);
      const messages = messagesIn(stdout);
      const results = messages.filter((one) => one.result);
      const notifications = messages.filter((one) => one.method);
      expect(results).toHaveLength(requests.length);
      expect(results.flatMap(({ id, result }) => errorsIn(types[id], result))).toEqual([]);
      expect(notifications.flatMap((one) => errorsIn('ServerNotification', one))).toEqual([]);
      expect(notifications.find((one) => one.params?.progressToken === 'wait').params.message).toBe(
        revision === '2024-11-05' ? undefined : 'half',
      );
      expect(stdout.includes('Audio (audio/wav) left out')).toBe(revision === '2024-11-05');
      expect(stdout.includes('Resource text: test://static-text')).toBe(revision < '2025-06-18');
    },
  );
});
