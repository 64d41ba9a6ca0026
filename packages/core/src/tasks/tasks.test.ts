import { expect, test } from 'vitest';
import { Kernel } from '../kernel/kernel.ts';
import { Tasks } from './tasks.ts';

const [ada, bob] = [{ id: 'ada' }, { id: 'bob' }];

function open(limits, storage?, isAlive?) {
  const kernel = new Kernel({ name: 'test', version: '1', limits, log: { level: 'error' } });
  const tasks = new Tasks(kernel, {
    identify: ({ id }) => ({ owner: id, rights: '' }),
    storage,
    isAlive,
  });
  const begin = async (caller) => (await tasks.create(caller, 'tool', {})).taskId;
  async function finish(caller, text = '') {
    const id = await begin(caller);
    tasks.end(id, { status: 'completed', result: { text } });
    return id;
  }
  return { tasks, begin, finish };
}

test('one caller cannot take all the room for running tasks', async () => {
  const { tasks, begin } = open({ tasks: 8 });
  while (tasks.hasRoom(ada)) await begin(ada);
  expect(tasks.size).toBe(4);
  while (tasks.hasRoom(bob)) await begin(bob);
  expect([tasks.size, tasks.hasRoom({ id: 'cy' })]).toEqual([6, true]);
});

test('a busy caller pushes out only its own results, the fetched ones first', async () => {
  const { tasks, finish } = open({ tasks: 5 });
  const [his, unread, read] = [await finish(bob), await finish(ada), await finish(ada)];
  await tasks.get(read, ada);
  for (let more = 0; more < 3; more++) await finish(ada);
  expect(await tasks.get(read, ada)).toBeUndefined();
  expect(await tasks.get(unread, ada)).toMatchObject({ status: 'completed' });
  for (let more = 0; more < 20; more++) await finish(ada);
  expect(await tasks.get(his, bob)).toMatchObject({ status: 'completed' });
});

test('a result that there is no room for is reported, not forgotten', async () => {
  const { tasks, finish } = open({ taskBytes: 10_000 });
  const his = await finish(bob, 'x'.repeat(1000));
  const [older, newer] = [await finish(ada, 'x'.repeat(5000)), await finish(ada, 'x'.repeat(5000))];
  expect((await tasks.get(older, ada)).error.message).toContain('limits.taskBytes');
  expect(await tasks.get(newer, ada)).toMatchObject({ status: 'completed' });
  expect(await tasks.get(his, bob)).toMatchObject({ status: 'completed' });
});

test('a storage that is down fails no task, and is not taken for an empty one', async () => {
  const texts = new Map();
  let down = true;
  const use = async (act) => (down ? Promise.reject(new Error('down')) : act());
  const storage = {
    get: (_, key) => use(() => texts.get(key)),
    set: (_, key, text) => use(() => texts.set(key, text)),
  };
  const [first, second] = [open({}, storage), open({}, storage)];
  const id = await first.finish(ada, 'kept');
  expect(await first.tasks.get(id, ada)).toMatchObject({ status: 'completed' });
  await expect(second.tasks.get(id, ada)).rejects.toThrow('cannot be read now');
  down = false;
  await first.tasks.close();
  expect(await second.tasks.get(id, ada)).toMatchObject({ result: { text: 'kept' } });
  expect(await second.tasks.get(id, bob)).toBeUndefined();
});

test('a task of another process has failed only once that process is gone', async () => {
  const texts = new Map();
  const storage = {
    get: async (_, key) => texts.get(key),
    set: async (_, key, text) => texts.set(key, text),
  };
  let alive = true;
  const id = await open({}, storage).begin(ada);
  const { tasks } = open({}, storage, async () => alive);
  expect(await tasks.get(id, ada)).toMatchObject({ status: 'working' });
  await expect(tasks.cancel(id, ada)).rejects.toThrow('cannot be reached');
  alive = false;
  expect(await tasks.get(id, ada)).toMatchObject({ status: 'failed' });
});
