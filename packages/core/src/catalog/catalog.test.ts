import { describe, expect, it, vi } from 'vitest';
import * as z from 'zod';
import * as z3 from 'zod/v3';
import { ERAS, deckOf, toolOf } from '../../test/deck.ts';
import { ToolError } from '../plugin/tool-error.ts';
import { connect } from '../testing/index.ts';
import { matcher } from './uri-template.ts';

const execute = () => 'ok';
const withTool = (name, tool) => ({
  name,
  register: (deck) => void deck.addTool({ execute, ...tool }),
});

it('sets annotations from the effect, and takes no effect as destructive', async () => {
  const { client } = await deckOf((deck) => {
    for (const effect of ['read', 'write', undefined])
      deck.addTool({ name: `${effect}`, effect, execute });
  });
  expect((await client.listTools()).tools.map((tool) => tool.annotations)).toEqual([
    { readOnlyHint: true },
    { readOnlyHint: false, destructiveHint: false },
    { readOnlyHint: false, destructiveHint: true },
  ]);
});

it.each([
  [
    [withTool('a', { name: 'x' }), withTool('b', { name: 'x' })],
    'The tool "x" is in both "a" and "b"',
  ],
  [
    [withTool('a', { name: 'two words' })],
    'Plugin "a" did not load. Tool "two words" needs a name',
  ],
  [[withTool('a', { name: 'x', parameters: z.string() })], 'needs an object schema'],
  [[withTool('a', { name: 'x', effect: 'readonly' })], 'needs an effect'],
  [
    [
      {
        plugin: { name: 'a', config: z.object({ greeting: z.string().optional() }), register() {} },
        config: { greting: 'x' },
      },
    ],
    '"plugins.a.greting": unknown name. Did you mean "greeting"?',
  ],
])('names the mistake at start-up: %#', async (plugins, message) => {
  await expect(connect(plugins)).rejects.toThrow(message);
});

const bare = { city: z.string() };

it.each([
  ['addTool', { execute, inputSchema: z.object(bare) }, '"inputSchema". Write "parameters"'],
  ['addTool', { execute, readOnly: true }, '"readOnly". Known: name, title'],
  ['addTool', { handler: execute }, 'needs "execute", a function'],
  ['addTool', { execute, name: undefined }, 'addTool takes one object'],
  ['addTool', { execute, description: ['a'] }, '"description" to be of type string'],
  ['addTool', { execute, timeoutMs: Infinity }, 'needs a timeoutMs from 1'],
  ['addTool', { execute, output: bare }, 'A schema must be'],
  ['addTool', { execute, parameters: z3.object({}) }, 'A schema must be'],
  ['addPrompt', { render: execute, parameters: bare }, 'A schema must be'],
  ['addPrompt', { render: execute, parameters: z.string() }, 'needs an object schema'],
  ['addResource', { load: execute, uri: 'a://{id}' }, 'give it a uriTemplate'],
  ['addResource', { load: execute, uri: 'my_notes://all' }, 'with a scheme'],
  ['addResource', { load: execute }, 'needs a uri or uriTemplate'],
])('%s refuses a definition that would misbehave later: %#', async (add, definition, message) => {
  await expect(deckOf((deck) => deck[add]({ name: 'x', ...definition }))).rejects.toThrow(message);
});

it.each([
  [new ToolError('No such city.'), 'Throw it instead: No such city.'],
  [{ content: 'No such city.', isError: true }, 'Throw a ToolError'],
  [new Response('Oslo'), '[object Response]'],
  [{ cities: new Set(['Oslo']).keys() }, '[object Set Iterator]'],
  [{ at: new Date(NaN) }, 'invalid Date'],
  [execute, 'is a function'],
])('fails a call whose answer would look like an empty success: %#', async (answer, logged) => {
  const deck = await toolOf({ execute: () => answer });
  expect((await deck.call('tool')).isError).toBe(true);
  expect(deck.logs.join()).toContain(logged);
});

it("takes a string as a message's content", async () => {
  const render = () => ({ messages: [{ role: 'assistant', content: 'Hi' }] });
  const { client } = await deckOf((deck) => deck.addPrompt({ name: 'greet', render }));
  expect((await client.getPrompt({ name: 'greet' })).messages).toEqual([
    { role: 'assistant', content: { type: 'text', text: 'Hi' } },
  ]);
});

it.each([
  ['a://x', { id: 'x' }],
  ['a://x?to=%3D+', { id: 'x', to: '=+' }],
  ['a://x?tag=1&to=2&from=&tag=3', { id: 'x', from: '', to: '2', tag: '1,3' }],
  ['a://x?id=y', undefined],
])("takes a query's variables in any order, or none: %s", (uri, variables) => {
  expect(matcher('a://{id}{?from,to}{&tag*}')(uri)).toEqual(variables);
});

it('runs onClose last to first, also for a plugin that failed', async () => {
  const closed = [];
  const register = (deck) => {
    for (const step of [1, 2]) deck.onClose(() => closed.push(step));
    throw new Error('no');
  };
  await expect(connect({ name: 'a', register })).rejects.toThrow('no');
  expect(closed).toEqual([2, 1]);
});

it('pages without skipping when an earlier entry goes', async () => {
  const removals = [];
  const { client } = await deckOf(
    (deck) => removals.push(...['a', 'b', 'c', 'd'].map((name) => deck.addTool({ name, execute }))),
    { limits: { pageSize: 2, listCacheSeconds: 5 } },
  );
  const page = (cursor) => client.request({ method: 'tools/list', params: { cursor } });
  const first = await page();
  expect(first).toMatchObject({
    tools: [{ name: 'a' }, { name: 'b' }],
    ttlMs: 5000,
    cacheScope: 'private',
  });
  removals[0]();
  const second = await page(first.nextCursor);
  expect([second.tools.map(({ name }) => name), second.nextCursor]).toEqual([
    ['c', 'd'],
    undefined,
  ]);
  await expect(page('made-up')).rejects.toThrow('Invalid cursor');
});

describe.each(ERAS)('a %s client', (era) => {
  it('lists, completes and reads resources', async () => {
    const { client } = await deckOf(
      (deck) => {
        deck.addResource({ name: 'bytes', uri: 'a://bytes', load: () => Uint8Array.of(1, 2, 3) });
        deck.addResource({
          name: 'broken',
          uriTemplate: 'b://{x}',
          list: () => Promise.reject(new Error('down')),
          load: execute,
        });
        deck.addResource({
          name: 'city',
          uriTemplate: 'a://cities/{city}',
          list: () => [{ name: 'Oslo', uri: 'a://cities/Oslo' }],
          complete: { city: (typed) => Array.from({ length: 150 }, (_, n) => typed + n) },
          load: ({ city }) => (city === 'Nowhere' ? undefined : city),
        });
      },
      { era },
    );
    const read = async (uri) => (await client.readResource({ uri })).contents[0];
    expect((await client.listResources()).resources.map(({ uri }) => uri).sort()).toEqual([
      'a://bytes',
      'a://cities/Oslo',
    ]);
    expect((await read('a://bytes')).blob).toBe('AQID');
    expect((await read('a://cities/%E5%8C%97%E4%BA%AC')).text).toBe('北京');
    expect((await read('a://cities/59.9,10.7')).text).toBe('59.9,10.7');
    await expect(read('a://cities/Nowhere')).rejects.toThrow('not found');
    await expect(read('a://cities/%E5')).rejects.toThrow('not found');
    const ref = { type: 'ref/resource', uri: 'a://cities/{city}' };
    const { completion } = await client.complete({ ref, argument: { name: 'city', value: 'O' } });
    expect([completion.values.length, completion.total, completion.hasMore]).toEqual([
      100,
      150,
      true,
    ]);
  });

  it("reads a prompt's arguments from strings, and completes an enum", async () => {
    const parameters = z.object({
      days: z.int(),
      tone: z.enum(['plain', 'polite', 'warm']).default('warm'),
    });
    const { client } = await deckOf(
      (deck) =>
        deck.addPrompt({
          name: 'plan',
          parameters,
          render: ({ days, tone }) => `${days + 1} ${tone}`,
        }),
      { era, prefix: 'trip' },
    );
    const { messages } = await client.getPrompt({
      name: 'trip_plan',
      arguments: { days: '2', tone: '' },
    });
    expect(messages).toEqual([{ role: 'user', content: { type: 'text', text: '3 warm' } }]);
    await expect(client.getPrompt({ name: 'trip_plan' })).rejects.toThrow('"days": required');
    const ref = { type: 'ref/prompt', name: 'trip_plan' };
    const { completion } = await client.complete({ ref, argument: { name: 'tone', value: 'P' } });
    expect(completion.values).toEqual(['plain', 'polite']);
  });

  it('hears of a changed list only if it can see the change', async () => {
    let plugin;
    const deck = await deckOf((given) => void (plugin = given), { era });
    const reader = await deck.as({ id: 'reader', sees: ({ effect }) => effect === 'read' });
    const heard = [vi.fn(), vi.fn()];
    for (const [index, { client }] of [deck, reader].entries()) {
      client.setNotificationHandler('notifications/tools/list_changed', heard[index]);
      if (era === 'modern') await client.listen({ toolsListChanged: true });
    }
    plugin.addTool({ name: 'hidden', execute });
    await expect.poll(() => heard[0].mock.calls.length).toBe(1);
    plugin.addTool({ name: 'shown', effect: 'read', execute });
    await expect.poll(() => heard.map((each) => each.mock.calls.length)).toEqual([2, 1]);
  });

  it('has a resource watched once, and only while someone subscribes', async () => {
    const stop = vi.fn();
    const watch = vi.fn(() => stop);
    const uri = 'a://live';
    const first = await deckOf(
      (deck) => deck.addResource({ name: 'live', uri, load: execute, watch }),
      { era },
    );
    const second = await first.as('second');
    const updated = vi.fn();
    const subscribe = async ({ client }) => {
      client.setNotificationHandler('notifications/resources/updated', updated);
      if (era === 'modern') return client.listen({ resourceSubscriptions: [uri] });
      await client.subscribeResource({ uri });
      return { close: () => client.unsubscribeResource({ uri }) };
    };
    const subscription = await subscribe(first);
    await subscribe(second);
    expect(watch).toHaveBeenCalledOnce();
    watch.mock.calls[0][1]();
    await expect.poll(() => updated.mock.calls.length).toBe(2);
    await subscription.close();
    expect(stop).not.toHaveBeenCalled();
    await second.client.close();
    await expect.poll(() => stop.mock.calls.length).toBe(1);
  });
});
