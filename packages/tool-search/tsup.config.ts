import { cpSync } from 'node:fs';
import { preset } from '../../scripts/tsup-preset.ts';

const builds = preset();
// A PDF in Chinese, Japanese or Korean often names one of Adobe's character maps instead of
// holding it.
const maps = new URL('cmaps', import.meta.resolve('pdfjs-dist/package.json'));
cpSync(maps, 'dist/assets/cmaps', { recursive: true });

export default builds;
