import { Counter, Gauge, Histogram, Registry, collectDefaultMetrics } from 'prom-client';
import { BUCKETS, type Tally } from './tally.ts';

/** Numbers that are read at each scrape, by metric name. */
export type Gauges = Record<string, { help: string; read(): number }>;

const DURATION = 'plugdeck_call_duration_seconds';

function durations({ series }: Tally) {
  return [...series.values()].flatMap(({ labels, buckets, seconds }) => {
    let count = 0;
    const rising = BUCKETS.map((bound, index) => ({
      metricName: `${DURATION}_bucket`,
      labels: { le: bound === Infinity ? '+Inf' : bound },
      sharedLabels: labels,
      value: (count += buckets[index] ?? 0),
    }));
    return [
      ...rising,
      { metricName: `${DURATION}_sum`, labels, value: seconds },
      { metricName: `${DURATION}_count`, labels, value: count },
    ];
  });
}

/** The tally, the gauges and Node's own figures as Prometheus metrics. */
export function createRegistry(tally: Tally, gauges: Gauges): Registry {
  const registry = new Registry();
  const registers = [registry];
  collectDefaultMetrics({ register: registry });
  new Counter({
    name: 'plugdeck_calls_total',
    help: 'Tool calls, resource reads and prompts, by how they ended.',
    labelNames: ['kind', 'plugin', 'name', 'outcome'],
    registers,
    collect() {
      this.reset();
      for (const { labels, outcomes } of tally.series.values()) {
        for (const [outcome, count] of outcomes) this.inc({ ...labels, outcome }, count);
      }
    },
  });
  new Counter({
    name: 'plugdeck_http_refusals_total',
    help: 'HTTP requests that were refused, by status.',
    labelNames: ['status'],
    registers,
    collect() {
      this.reset();
      for (const [status, count] of tally.refusals) this.inc({ status }, count);
    },
  });
  // A Histogram takes only single observations, so this one reports the tally's buckets instead.
  const about = { name: DURATION, help: 'How long calls took.' };
  const get = async () => ({ ...about, type: 'histogram', values: durations(tally) });
  Object.assign(new Histogram({ ...about, registers }), { get, getForPromString: get });
  for (const [name, gauge] of Object.entries(gauges)) {
    new Gauge({
      name,
      help: gauge.help,
      registers,
      collect() {
        this.set(gauge.read());
      },
    });
  }
  return registry;
}
