import { createHash } from 'node:crypto';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { scratchFolder } from '../support/environment.ts';
import { connectClient, run } from '../support/gateway.ts';
import { call, front, listed, plain, toolNames } from '../support/upstreams.ts';

const as = (key) => ({ headers: { authorization: `Bearer ${key}` } });
const keyOf = (profile) => [
  profile,
  { sha256: createHash('sha256').update(profile).digest('hex'), profile },
];
const access = (profiles) => ({
  profiles,
  auth: { keys: Object.fromEntries(Object.keys(profiles).map(keyOf)) },
});
const tool = (name, description, more) => ({
  name,
  description,
  inputSchema: { type: 'object' },
  ...more,
});

async function withTools(tools, more) {
  const TOOLS = join(await scratchFolder(), 'tools.json');
  await writeFile(TOOLS, JSON.stringify(tools));
  return plain({ TOOLS }, more);
}

it('searches and calls 500 tools through a short list, within what each caller may do', async () => {
  const tools = [
    ...Array.from({ length: 498 }, (_, at) => tool(`filler_${at}`, `Does chore number ${at}.`)),
    tool('listInvoices', 'Shows what customers were billed.', {
      annotations: { readOnlyHint: true },
    }),
    tool('deleteInvoice', 'Removes a bill for good.'),
  ];
  const profiles = {
    all: {},
    reader: { readOnly: true, allow: ['up_*'] },
    slow: { rateLimit: { calls: 1 } },
  };
  const { client, url, log } = await front(
    { up: await withTools(tools, { trustAnnotations: true }) },
    { config: { toolSearch: true, ...access(profiles) }, ...as('all') },
  );
  await expect.poll(() => toolNames(client)).toContain('search_tools');
  const { tools: list } = await client.listTools();
  expect(JSON.stringify(list).length).toBeLessThan(3000);
  expect(
    Object.fromEntries(list.map(({ name, annotations }) => [name, annotations.readOnlyHint])),
  ).toEqual({
    read_result: true,
    search_tools: true,
    call_read_tool: true,
    call_tool: false,
  });
  const found = async (who, query) =>
    (await call(who, 'search_tools', { query })).structuredContent?.tools;
  expect((await found(client, 'remove an invoice'))[0]).toEqual({
    ...tools[499],
    name: 'up_deleteInvoice',
    callWith: 'call_tool',
  });
  expect((await call(client, 'search_tools', { query: 'zzz' })).text).toContain(
    'up: up_echo, up_pid',
  );
  expect((await call(client, 'call_read_tool', { name: 'up_listInvoices' })).text).toBe(
    'plain ran listInvoices',
  );
  expect((await call(client, 'call_read_tool', { name: 'up_deleteInvoice' })).text).toContain(
    'was not run',
  );
  expect(
    (
      await call(client, 'call_read_tool', {
        name: 'call_tool',
        arguments: { name: 'up_deleteInvoice' },
      })
    ).isError,
  ).toBe(true);
  expect(
    (await call(client, 'call_tool', { name: 'up_echo', arguments: '{"n":"1"}' })).structuredContent
      .args,
  ).toEqual({ n: '1' });
  expect((await call(client, 'call_tool', { name: 'up_echo', argument: { n: 1 } })).text).toContain(
    'Did you mean "arguments"?',
  );

  const reader = await connectClient(url, as('reader'));
  expect(await toolNames(reader)).toEqual(['read_result', 'search_tools', 'call_read_tool']);
  expect((await found(reader, 'invoice')).map(({ name }) => name)).toEqual(['up_listInvoices']);
  expect((await call(reader, 'call_read_tool', { name: 'up_deleteInvoice' })).text).toContain(
    'There is no tool',
  );
  await expect.poll(log).toContain('"name":"up_deleteInvoice","plugin":"up","outcome":"denied"');
  await expect(call(reader, 'call_tool', { name: 'up_deleteInvoice' })).rejects.toThrow(
    'Unknown tool',
  );
  // It counts as the one call that it is.
  expect(
    (await call(await connectClient(url, as('slow')), 'call_tool', { name: 'up_echo' })).text,
  ).toBe('plain');
});

it('keeps a long result whole, for its caller alone', async () => {
  const { client, url } = await front(
    { up: plain() },
    { config: access({ ada: { allow: ['up_*'] }, bob: {} }), ...as('ada') },
  );
  await listed(client, 'up_raw');
  const whole = `${'😀 line\n'.repeat(12_000)}The Needle (1+1) is here.`;
  const image = { type: 'image', data: 'AA==', mimeType: 'image/png' };
  let page = await call(client, 'up_raw', {
    result: { content: [{ type: 'text', text: whole }, image], isError: true },
  });
  expect(page).toMatchObject({ isError: true, content: [{}, {}, image] });
  const [handle] = /pd_[\w-]+/.exec(page.content[1].text);
  let read = '';
  for (;;) {
    expect(page.text.length).toBeLessThan(40_000);
    read += page.content[0].text;
    const offset = /offset (\d+)/.exec(page.content[1].text)?.[1];
    if (!offset) break;
    page = await call(client, 'read_result', { handle, offset });
  }
  expect(read).toBe(whole);
  expect((await call(client, 'read_result', { handle, search: 'needle (1+1)' })).text).toContain(
    `At offset ${whole.indexOf('Needle')}: `,
  );
  expect(
    (await call(await connectClient(url, as('bob')), 'read_result', { handle })).text,
  ).toContain('No result has this handle');
});

it("cuts any plugin's text, and leaves data that has a schema valid", async () => {
  const plugin = join(await scratchFolder(), 'long.mjs');
  await writeFile(
    plugin,
    `const execute = () => ({ rows: Array(20_000).fill('row') });
    export default { name: 'long', register(deck) {
      deck.addTool({ name: 'typed', execute, output: { type: 'object', properties: { rows: { minItems: 20_000 } } } });
      deck.addTool({ name: 'untyped', execute });
    } };`,
  );
  const client = await connectClient({ args: ['--plugins', plugin] });
  await client.listTools();
  const [typed, untyped] = [await call(client, 'typed'), await call(client, 'untyped')];
  expect(typed.structuredContent.rows).toHaveLength(20_000);
  expect(untyped.structuredContent).toBeUndefined();
  for (const { text } of [typed, untyped]) expect(text).toMatch(/Characters 0 to 39700 of 120010/);
  // At a terminal, a handle would be gone with the process.
  expect(
    JSON.parse((await run(['call', 'untyped', '--plugins', plugin])).stdout).rows,
  ).toHaveLength(20_000);
});
