import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { serveJobs } from '@plugdeck/core/worker';
import { Resvg, initWasm } from '@resvg/resvg-wasm';
import type { Chart } from '../chart.ts';
import { drawChart } from '../draw.ts';
import { BOX, Lettering } from '../lettering.ts';
import type { Picture } from '../painter.ts';

const asset = (name: string) => fileURLToPath(new URL(`../assets/charts/${name}`, import.meta.url));

await initWasm(readFileSync(asset('resvg.wasm')));
const letters = new Lettering(asset('fonts'));

serveJobs((chart: Chart): Picture => {
  const svg = drawChart(chart, letters);
  const renderer = new Resvg(svg, { background: 'white' });
  const picture = renderer.render();
  const png = picture.asPng();
  // WebAssembly memory is not collected.
  picture.free();
  renderer.free();
  return { png, lacksGlyphs: svg.includes(BOX.outline) };
});
