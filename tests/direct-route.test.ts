import { InMemoryTransport } from '@modelcontextprotocol/client';
import * as fc from 'fast-check';
import { expect, it, onTestFinished, vi } from 'vitest';
import * as z from 'zod';
import { ANONYMOUS, Binding, Kernel, loadPlugin, serve } from '../packages/core/src/host.ts';
import { ToolError, elicit, image, structured } from '../packages/core/src/index.ts';
import { serveDuplex } from '../packages/core/src/protocol/duplex.ts';
import { messagesIn, post, request, stateless, statelessHeaders } from './support/wire.ts';

const tools = {
  same: (args, { meta, can }) => ({ args, meta, can: can('elicitation') }),
  words: () => 'text',
  both: () => structured([image('AAAA', 'image/png')], { n: 1 }),
  whole: () => ({ content: [{ type: 'text', text: 'x', odd: 1 }], _meta: { trace: 1 }, extra: 2 }),
  list: () => ({ content: [], structuredContent: [1] }),
  fails: () => Promise.reject(new ToolError('No.')),
  asks: (_, call) => call.ask({ name: elicit('Name?', z.object({ name: z.string() })) }),
  talks: (_, call) => (call.progress(1), call.log('error', 'x'), 'said'),
};

async function kernelWithTools() {
  const kernel = new Kernel({ name: 'test', version: '1', env: {}, limits: { pageSize: 5 } });
  const ran = vi.fn();
  const register = (deck) => {
    deck.onCall(({ target, outcome }) => ran(target, outcome));
    const parameters = z.looseObject({ n: z.int().optional() });
    for (const [name, execute] of Object.entries(tools))
      deck.addTool({ name, effect: 'read', parameters, execute });
  };
  await loadPlugin(kernel, { plugin: { name: 'sample', register } });
  return { kernel, ran };
}

async function start(direct) {
  const { kernel, ran } = await kernelWithTools();
  const binding = new Binding(kernel);
  const serving = await serve(binding, { port: 0, direct });
  onTestFinished(() => serving.close());
  return { url: serving.http.url, ran, sdkServers: vi.spyOn(binding, 'server') };
}

const rarely = (arbitrary, usual) =>
  fc.oneof({ weight: 9, arbitrary: fc.constant(usual) }, { weight: 1, arbitrary });
const oneOf = (...values) => fc.constantFrom(...values);

const requests = fc.record({
  id: oneOf(0, 7, 'a"b', '北'),
  method: oneOf('tools/call', 'tools/call', 'tools/call', 'tools/list', 'prompts/list', 'nothing'),
  name: oneOf(...Object.keys(tools), 'unknown', 3),
  args: oneOf(
    undefined,
    {},
    { n: 1 },
    { n: '2' },
    { n: 'x' },
    { other: [null] },
    null,
    [],
    'text',
    JSON.parse('{"__proto__":{"n":1}}'),
  ),
  capabilities: oneOf({}, { elicitation: {} }, { elicitation: { url: {} } }),
  meta: rarely(
    oneOf(
      { progressToken: 1 },
      { 'io.modelcontextprotocol/logLevel': 'info' },
      { traceparent: 'x' },
      { 'io.modelcontextprotocol/protocolVersion': '2099-01-01' },
      { 'io.modelcontextprotocol/clientCapabilities': 1 },
    ),
    {},
  ),
  params: rarely(
    oneOf({ cursor: 'x' }, { requestState: 'x' }, { inputResponses: {} }, { task: {} }),
    {},
  ),
  headers: rarely(
    oneOf(
      { 'mcp-name': 'words' },
      { 'mcp-method': 'tools/list' },
      { 'mcp-protocol-version': '2025-11-25' },
      { 'mcp-session-id': 'x' },
    ),
    {},
  ),
});

it('gives the same answers, and runs tools as often, with the direct route on and off', async () => {
  const [on, off] = [await start(true), await start(false)];
  const numRuns = 400;
  const property = fc.asyncProperty(
    requests,
    async ({ id, method, name, args, capabilities, meta, params, headers }) => {
      const body = stateless(
        request(id, method, { name, arguments: args, _meta: meta, ...params }),
        capabilities,
      );
      const [direct, throughSdk] = await Promise.all(
        [on, off].map(async ({ url }) => {
          const response = await post(url, body, { ...statelessHeaders(body), ...headers });
          const text = (await response.text()).replace(
            /"requestState":"[^"]+"/,
            '"requestState":"signed"',
          );
          return [response.status, response.headers.get('content-type'), messagesIn(text)];
        }),
      );
      expect(direct).toEqual(throughSdk);
    },
  );
  await fc.assert(property, { seed: 1, numRuns });
  expect(on.ran.mock.calls).toEqual(off.ran.mock.calls);
  expect(off.sdkServers.mock.calls.length - on.sdkServers.mock.calls.length).toBeGreaterThan(
    numRuns / 10,
  );
});

async function openChannel(direct) {
  const { kernel, ran } = await kernelWithTools();
  // Tracing sends every request through the SDK.
  kernel.traced = !direct;
  const [ours, theirs] = InMemoryTransport.createLinkedPair();
  const binding = new Binding(kernel);
  const connection = vi.spyOn(binding, 'connection');
  serveDuplex(binding, ANONYMOUS, theirs);
  await ours.start();
  const send = (body) =>
    new Promise((resolve) => {
      const heard = [];
      ours.onmessage = (message) => {
        heard.push(
          JSON.parse(
            JSON.stringify(message).replace(/"requestState":"[^"]+"/, '"requestState":"signed"'),
          ),
        );
        if (!message.method) setImmediate(resolve, heard);
      };
      void ours.send(JSON.parse(JSON.stringify(body)));
    });
  await send(stateless(request(1, 'tools/list')));
  return {
    send,
    ran,
    throughSdk: vi.spyOn(connection.mock.results[0].value.server, 'projectCallToolResult'),
  };
}

it('does the same on a two-way channel', async () => {
  const [on, off] = [await openChannel(true), await openChannel(false)];
  const numRuns = 400;
  const property = fc.asyncProperty(
    requests,
    async ({ id, method, name, args, capabilities, meta, params }) => {
      const body = stateless(
        request(id, method, { name, arguments: args, _meta: meta, ...params }),
        capabilities,
      );
      expect(await on.send(body)).toEqual(await off.send(body));
    },
  );
  await fc.assert(property, { seed: 2, numRuns });
  expect(on.ran.mock.calls).toEqual(off.ran.mock.calls);
  expect(off.throughSdk.mock.calls.length - on.throughSdk.mock.calls.length).toBeGreaterThan(
    numRuns / 20,
  );
});
