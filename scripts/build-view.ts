import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { buildSync } from 'esbuild';

/** Joins `views/<name>.html` and `views/<name>.ts` into one page, `dist/assets/views/<name>.html`. */
export function buildView(name: string): void {
  const { outputFiles } = buildSync({
    entryPoints: [`views/${name}.ts`],
    bundle: true,
    minify: true,
    write: false,
  });
  const script = outputFiles.map(({ text }) => text).join('');
  mkdirSync('dist/assets/views', { recursive: true });
  const markup = readFileSync(`views/${name}.html`, 'utf8');
  writeFileSync(`dist/assets/views/${name}.html`, `${markup}<script>${script}</script>\n`);
}
