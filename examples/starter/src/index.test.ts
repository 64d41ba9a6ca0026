import { connect } from '@plugdeck/core/testing';
import { expect, onTestFinished, test } from 'vitest';
import plugin from './index.ts';

// A real MCP client, wired to the plugin in memory.
async function start(config = {}) {
  const deck = await connect(plugin, { config });
  onTestFinished(() => deck.close());
  return deck;
}

test('greets by name', async () => {
  const deck = await start();
  expect((await deck.call('greet', { name: 'Ada' })).text).toBe('Hello, Ada!');
  expect((await deck.call('greet', { name: 'Ada', greeting: 'Hi' })).text).toBe('Hi, Ada!');
});

test('refuses a call without a name', async () => {
  const deck = await start();
  expect((await deck.call('greet', {})).isError).toBe(true);
});

test('shows the configured greeting', async () => {
  const { client } = await start({ greeting: '你好' });
  const { contents } = await client.readResource({ uri: 'plugdeck-starter://greeting' });
  expect(contents).toMatchObject([{ text: '你好' }]);
});

test('fills in the prompt', async () => {
  const { client } = await start();
  const { messages } = await client.getPrompt({ name: 'welcome', arguments: { name: 'Ada' } });
  expect(messages).toMatchObject([{ content: { text: expect.stringContaining('welcomes Ada') } }]);
});

test('gives a client with MCP Apps a view', async () => {
  const { client } = await (await start()).as('host', { apps: true });
  const [greet] = (await client.listTools()).tools;
  const { contents } = await client.readResource({ uri: String(greet?._meta?.['ui/resourceUri']) });
  expect(contents).toMatchObject([{ text: expect.stringContaining('Say it in French') }]);
});
