import { expect, onTestFinished, test } from 'vitest';
import { connect } from '../testing/index.ts';

const withView = (view) => ({
  name: 'dice',
  register: (deck) => void deck.addTool({ name: 'roll', view, execute: () => '4' }),
});

test.each(['modern', 'legacy'])('only a %s client with apps is told of a view', async (era) => {
  const plain = await connect(withView('<p>4</p>'), { era, prefix: 'my' });
  onTestFinished(() => plain.close());
  expect((await plain.client.listTools()).tools[0]).not.toHaveProperty('_meta');
  expect((await plain.client.listResources()).resources).toEqual([]);

  const { client } = await plain.as('host', { era, apps: true });
  const uri = 'ui://dice/my_roll';
  const [tool] = (await client.listTools()).tools;
  expect(tool._meta).toEqual({ ui: { resourceUri: uri }, 'ui/resourceUri': uri });
  const [page] = (await client.readResource({ uri })).contents;
  expect(page.mimeType).toBe('text/html;profile=mcp-app');
  expect(page.text).toMatch(/^<!doctype html>.*"prefix":"my_","tool":"roll".*<p>4<\/p>$/s);
});

test.each([
  ['./view.html', 'needs HTML as its view, or a file as new URL('],
  [{ html: '<p>' }, 'needs "view" to be of type string or URL'],
])('a view of %j stops start-up', async (view, message) => {
  await expect(connect(withView(view))).rejects.toThrow(message);
});
