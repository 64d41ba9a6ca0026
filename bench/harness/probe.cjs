// Preloaded into a measured server: it reports its own CPU time and memory when asked.
process.on('message', (collect) => {
  if (collect) globalThis.gc();
  const { user, system } = process.cpuUsage();
  const { rss, heapUsed, external } = process.memoryUsage();
  process.send({ cpuUs: user + system, rss, heap: heapUsed + external });
});
process.channel.unref();
// Processes that the server forks must not load this again.
process.execArgv.length = 0;
