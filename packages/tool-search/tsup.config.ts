import { cpSync } from 'node:fs';
import { preset } from '../../scripts/tsup-preset.ts';

// officeparser's OCR, its guessing of types, and its own reading and writing of PDF, are never called.
const builds = preset({
  unused:
    /^(?:tesseract\.js|file-type|puppeteer|@?pdf-lib.*|pdfjs-dist|pdfjs-dist\/.*\.worker\.mjs)$/,
});
// A PDF in Chinese, Japanese or Korean often names one of Adobe's character maps instead of
// holding it.
const maps = new URL('cmaps', import.meta.resolve('pdfjs-dist/package.json'));
cpSync(maps, 'dist/assets/cmaps', { recursive: true });

export default builds;
