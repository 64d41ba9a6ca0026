import { expect, it } from 'vitest';
import { Kernel } from './kernel.ts';
import { loadPlugin } from './plugins.ts';

it('bounds the resources that each caller watches, and those of all callers', async () => {
  const kernel = new Kernel({ name: 'test', version: '1', limits: { subscriptions: 1 } });
  const register = (deck) =>
    deck.addResource({ name: 'item', uriTemplate: 'item://{id}', load: () => '' });
  await loadPlugin(kernel, { plugin: { name: 'sample', register } });
  const join = (id) => kernel.audiences.join({ id }, () => {});

  const ada = join('ada');
  ada.subscribe('item://0');
  expect(() => join('ada').subscribe('item://1')).toThrow('You watch 1 resources already');
  join('bob').subscribe('item://0');
  ada.close();
  join('ada').subscribe('item://1');

  for (let n = 2; n < 10; n++) join(`caller ${n}`).subscribe(`item://${n}`);
  expect(() => join('late').subscribe('item://10')).toThrow('10 resources are watched already');
});
