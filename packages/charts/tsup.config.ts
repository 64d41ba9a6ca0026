import { cpSync, readdirSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { buildView } from '../../scripts/build-view.ts';
import { preset } from '../../scripts/tsup-preset.ts';

const builds = preset();
buildView('chart');
const { resolve } = createRequire(import.meta.url);
const assets = 'dist/assets/charts';

cpSync(resolve('@resvg/resvg-wasm/index_bg.wasm'), join(assets, 'resvg.wasm'));
// fontkit reads this table from beside the bundle that it is in.
cpSync(resolve('unicode-properties/data.trie'), 'dist/workers/data.trie');

// The regular weight, in slices by script, so that a chart opens only what its text needs.
const slices = {
  'noto-sans': /(?:latin|vietnamese|cyrillic|greek)(?:-ext)?-400-normal\.woff2$/,
  'noto-sans-kr': /korean-400-normal\.woff2$/,
  'noto-sans-sc': /\d-400-normal\.woff2$/,
};
for (const [family, pattern] of Object.entries(slices)) {
  const from = dirname(resolve(`@fontsource/${family}/LICENSE`));
  cpSync(join(from, 'LICENSE'), join(assets, 'fonts', `${family}.LICENSE`));
  for (const file of readdirSync(join(from, 'files')).filter((name) => pattern.test(name))) {
    cpSync(join(from, 'files', file), join(assets, 'fonts', file));
  }
}

export default builds;
