import { expect, it } from 'vitest';
import { ANONYMOUS, Kernel } from '../kernel/kernel.ts';
import { loadPlugin } from '../kernel/plugins.ts';
import { Binding } from '../protocol/binding.ts';
import { Connection } from './connection.ts';

const FILE = { resourceSubscriptions: ['a://file'] };

function open() {
  const kernel = new Kernel({ name: 'test', version: '1' });
  const connection = new Connection(new Binding(kernel), { caller: ANONYMOUS });
  const register = (deck) => deck.addResource({ name: 'file', uri: 'a://file', load: () => '' });
  const ask = (method, params = {}, version = '2026-07-28') =>
    new Promise((resolve) => {
      const _meta = {
        'io.modelcontextprotocol/protocolVersion': version,
        'io.modelcontextprotocol/clientCapabilities': {},
      };
      const request = { jsonrpc: '2.0', id: 1, method, params: { ...params, _meta } };
      connection.receive(request, { send: resolve, end: resolve });
    });
  return { kernel, ask, load: () => loadPlugin(kernel, { plugin: { name: 'sample', register } }) };
}

it('checks the revision of every request', async () => {
  const { ask } = open();
  await ask('tools/list');
  expect((await ask('tools/list', {}, '2099-01-01')).error).toMatchObject({
    code: -32_022,
    data: { supported: ['2026-07-28'], requested: '2099-01-01' },
  });
});

it('subscribes to a resource that is still due at start-up', async () => {
  const { kernel, ask, load } = open();
  void kernel.registry.holdWhile('filling', new Promise(setImmediate).then(load));
  const { params } = await ask('subscriptions/listen', { notifications: FILE });
  expect(params.notifications).toEqual(FILE);
});

it('watches nothing for a listen request that is refused', async () => {
  const { kernel, ask, load } = open();
  await load();
  const notifications = { ...FILE, toolsListChanged: 'yes' };
  expect((await ask('subscriptions/listen', { notifications })).error.code).toBe(-32_602);
  expect(kernel.audiences.subscriptions()).toEqual([]);
});
