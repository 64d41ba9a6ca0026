import { startWeatherServices } from '../../packages/tool-weather/test/services.ts';
import { configFlags } from '../harness/adders.ts';
import type { Send } from '../harness/clients.ts';
import { cpuPerRequest, onHttp, onStdio } from '../harness/cpu.ts';
import { type Probe, type Row, median, overStdio, timed } from '../harness/measure.ts';
import { HTTP, gateway } from '../harness/server.ts';

const calling =
  (name: string, args: object, expected: string): Probe =>
  async (send) => {
    const text = (await send('tools/call', { name, arguments: args })).content?.[0]?.text;
    if (!text?.includes(expected)) throw new Error(`${name} gave ${text}.`);
  };

const echo = calling('echo', { message: 'hello' }, 'hello');
const current = calling('get_current_weather', { city: 'Paris, Texas' }, 'Partly cloudy');
const chart = calling('weather_chart', { city: '北京', days: 16 }, 'Temperature forecast');

/** Draws charts, the first in a process that has yet to start, while `echo` is called in a loop. */
async function drawing(send: Send) {
  await calling('get_weather_forecast', { city: '北京' }, '北京')(send);
  for (let warm = 0; warm < 200; warm++) await echo(send);
  const charts: number[] = [];
  let slowestEcho = 0;
  const draw = async () => {
    while (charts.length < 20) charts.push(await timed(() => chart(send)));
  };
  const interrupt = async () => {
    while (charts.length < 20) slowestEcho = Math.max(slowestEcho, await timed(() => echo(send)));
  };
  await Promise.all([draw(), interrupt()]);
  return { slowestEcho, first: charts[0] ?? NaN, later: median(charts.slice(1)) };
}

/** A cached answer beside `echo`, and what a chart costs other calls. The services are local. */
export default async function weather(): Promise<Row[]> {
  const services = await startWeatherServices();
  const flags = configFlags({ plugins: { weather: { endpoints: services.endpoints } } });
  const transports = {
    HTTP: (probe: Probe) => onHttp(gateway([...flags, ...HTTP]), 'modern', probe),
    stdio: (probe: Probe) => onStdio(gateway(flags), 'legacy', probe),
  };
  try {
    const rows: Row[] = [];
    for (const [name, load] of Object.entries(transports)) {
      const cpu = await cpuPerRequest({ echo: load(echo), current: load(current) });
      rows.push({
        measure: `Cached current weather, ${name}`,
        unit: 'µs',
        ours: cpu('current'),
        peer: { name: 'echo', value: cpu('echo'), atMost: 2 },
      });
    }
    const { slowestEcho, first, later } = await overStdio(gateway(flags), drawing);
    return [
      ...rows,
      {
        measure: 'Slowest echo while 20 charts are drawn',
        unit: 'ms',
        ours: slowestEcho,
        atMost: 50,
      },
      { measure: 'The first 16-day chart', unit: 'ms', ours: first },
      { measure: 'Later ones', unit: 'ms', ours: later },
    ];
  } finally {
    await services.close();
  }
}
