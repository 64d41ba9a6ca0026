// The twin of older-server.js. Served by a gateway of its own, it is a 2026-07-28 server.
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';

export default {
  name: 'twin',
  register(deck) {
    const tool = (name, execute, properties = {}) =>
      deck.addTool({ name, execute, parameters: { type: 'object', properties } });
    const watched = new Set();
    let waiting = 0;

    tool('add', ({ a, b }) => a + b, {
      a: { type: 'integer', 'x-mcp-header': 'A' },
      b: { type: 'number' },
    });
    tool('city', ({ name }) => name, { name: { type: 'string', 'x-mcp-header': 'City' } });
    tool('report', (_, call) => {
      call.progress(1, 2, 'half');
      call.log('warning', 'careful');
      return 'reported';
    });
    tool('wait', async (_, { signal }) => {
      waiting++;
      await once(signal, 'abort');
      return waiting--;
    });
    tool('waiting', () => waiting);
    tool('interview', async ({ who }, call) => {
      const fields = { type: 'object', properties: { word: { type: 'string' } } };
      const { form } = await call.ask({ form: { message: who, fields } });
      const messages = [{ role: 'user', content: { type: 'text', text: form.content.word } }];
      const { reply } = await call.ask({
        reply: { method: 'sampling/createMessage', params: { messages, maxTokens: 5 } },
      });
      return `${who}: ${reply.content.text}`;
    });
    tool('grow', () => Boolean(tool(`grown_${randomUUID().slice(0, 8)}`, () => 'new')));
    tool('touch', () => [...watched].map((changed) => changed()).length);
    deck.addResource({
      name: 'note',
      uriTemplate: `${deck.env.SCHEME}://notes/{id}`,
      load: ({ id }) => `note ${id}`,
      complete: { id: (typed) => [`${typed}1`, `${typed}2`] },
      watch: (_uri, changed) => (watched.add(changed), () => watched.delete(changed)),
    });
    deck.addPrompt({ name: 'greet', render: ({ name }) => `Hello, ${name}` });
  },
};
