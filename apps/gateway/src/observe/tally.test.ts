import { expect, it } from 'vitest';
import { createRegistry } from './metrics.ts';
import { Tally } from './tally.ts';

const call = (name, ms = 1) => ({ kind: 'tool', entry: { plugin: 'p', name }, outcome: 'ok', ms });

it('reports a cumulative histogram, the same at each scrape', async () => {
  const tally = new Tally();
  for (const ms of [1, 20, 20, 70_000]) tally.call(call('a', ms));
  const registry = createRegistry(tally, {});
  await registry.metrics();
  const lines = (await registry.metrics()).split('\n');
  const labels = 'kind="tool",plugin="p",name="a"';
  expect(lines).toEqual(
    expect.arrayContaining([
      '# TYPE plugdeck_call_duration_seconds histogram',
      `plugdeck_call_duration_seconds_bucket{le="0.001",${labels}} 1`,
      `plugdeck_call_duration_seconds_bucket{le="0.025",${labels}} 3`,
      `plugdeck_call_duration_seconds_bucket{le="60",${labels}} 3`,
      `plugdeck_call_duration_seconds_bucket{le="+Inf",${labels}} 4`,
      `plugdeck_call_duration_seconds_sum{${labels}} 70.041`,
      `plugdeck_call_duration_seconds_count{${labels}} 4`,
      `plugdeck_calls_total{${labels},outcome="ok"} 4`,
    ]),
  );
});

it('stops adding names, and still counts every call', () => {
  const tally = new Tally();
  for (let index = 0; index < 2500; index++) tally.call(call(`tool_${index}`));
  expect(tally.series.size).toBe(2001);
  expect([...tally.series.values()].at(-1)).toMatchObject({
    labels: { name: '(other)' },
    outcomes: new Map([['ok', 500]]),
  });
});
