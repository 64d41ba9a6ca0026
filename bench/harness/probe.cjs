// Preloaded into a measured server: it reports its own CPU time and memory when asked.
const delays =
  process.env.WATCH_STALLS && require('node:perf_hooks').monitorEventLoopDelay({ resolution: 1 });
if (delays) delays.enable();
process.on('message', (collect) => {
  if (collect) globalThis.gc();
  const { user, system } = process.cpuUsage();
  const { rss, heapUsed, external } = process.memoryUsage();
  const peakRss = process.resourceUsage().maxRSS * 1024;
  const stallMs = delays ? delays.max / 1e6 : 0;
  process.send({ cpuUs: user + system, rss, heap: heapUsed + external, peakRss, stallMs });
  if (delays) delays.reset();
});
process.channel.unref();
// Processes that the server forks must not load this again.
process.execArgv.length = 0;
