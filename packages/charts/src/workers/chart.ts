import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { serveJobs } from '@plugdeck/core/worker';
import { Resvg, initWasm } from '@resvg/resvg-wasm';
import { Lettering } from '../drawing/lettering.ts';
import { type Plot, drawPlot } from '../drawing/plot.ts';

const asset = (name: string) =>
  fileURLToPath(new URL(`../assets/weather/${name}`, import.meta.url));

await initWasm(readFileSync(asset('resvg.wasm')));
const letters = new Lettering(asset('fonts'));

serveJobs((plot: Plot) => {
  const renderer = new Resvg(drawPlot(plot, letters), { background: 'white' });
  const picture = renderer.render();
  const png = picture.asPng();
  // WebAssembly memory is not collected.
  picture.free();
  renderer.free();
  return png;
});
