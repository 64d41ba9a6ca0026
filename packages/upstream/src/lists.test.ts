import { afterEach, expect, it, vi } from 'vitest';
import { Connection } from './connection.ts';
import { Lists } from './lists.ts';

const ignore = () => {};

/** The lists of a server that has `server.tools`, and never announces a change. */
function listsOf(...tools: string[]) {
  vi.useFakeTimers();
  const server = { tools, asked: 0, ms: 10 };
  const connection = new Connection(
    (events) => ({
      send({ id }) {
        server.asked++;
        const listed = server.tools.map((name) => ({ name, inputSchema: { type: 'object' } }));
        setTimeout(() => events.message({ id, result: { tools: listed } }), server.ms);
      },
      close: async () => {},
    }),
    { incoming: ignore, missed: ignore, broken: ignore },
  );
  connection.agree('2025-11-25', { capabilities: { tools: {} } });
  const lists = new Lists({ warn: ignore }, ignore, 1e6);
  return { server, connection, lists, names: () => lists.inventory.tools.map(({ name }) => name) };
}

afterEach(() => void vi.useRealTimers());

it('waits for a list that an announcement has already sent for', async () => {
  const { connection, lists, names } = listsOf('a');
  void lists.refresh(connection, 'tools');
  const first = lists.refresh(connection).then(names);
  await vi.advanceTimersByTimeAsync(1000);
  expect(await first).toEqual(['a']);
});

it('finds a change that is never announced, and stops asking when the connection closes', async () => {
  const { server, connection, lists, names } = listsOf('a');
  void lists.refresh(connection);
  server.tools = ['b'];
  await vi.advanceTimersByTimeAsync(59_000);
  expect(names()).toEqual(['a']);
  await vi.advanceTimersByTimeAsync(2000);
  expect(names()).toEqual(['b']);
  void connection.close();
  await vi.advanceTimersByTimeAsync(600_000);
  expect(server.asked).toBe(2);
});

it('asks less often for a list that is slow to come', async () => {
  const { server, connection, lists } = listsOf('a');
  server.ms = 5000;
  void lists.refresh(connection);
  await vi.advanceTimersByTimeAsync(500_000);
  expect(server.asked).toBe(1);
  await vi.advanceTimersByTimeAsync(10_000);
  expect(server.asked).toBe(2);
});
