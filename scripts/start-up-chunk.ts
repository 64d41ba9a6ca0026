import { writeFileSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { type Plugin, transformSync } from 'esbuild';
import type { Options } from 'tsup';

const ROOT = 'src/main.ts';
// Only the chunk that holds ROOT has this.
const MARK = 'createProgram("plugdeck"';
const namespace = 'lazy';

/**
 * Keeps all that ROOT imports in one chunk. esbuild gives a file its own chunk for each combination
 * of `import()` targets that reach it, which would cut the start-up code into three dozen files for
 * Node to find, read and link. Once every target imports ROOT, there is one combination. Relative
 * `import()` targets must have named exports only.
 */
const oneChunk: Plugin = {
  name: 'start-up-chunk',
  setup(build) {
    build.onResolve({ filter: /^\./ }, ({ kind, path, resolveDir }) =>
      kind === 'dynamic-import' && !resolveDir.includes('node_modules')
        ? { path: resolve(resolveDir, path), namespace }
        : undefined,
    );
    build.onLoad({ filter: /./, namespace }, ({ path }) => ({
      contents: `import ${JSON.stringify(resolve(ROOT))}; export * from ${JSON.stringify(path)};`,
      resolveDir: '.',
    }));
  },
};

// One wide character makes V8 hold a whole file at two bytes a character. esbuild escapes them
// everywhere but in regular expressions.
const asAscii = (code: string) =>
  code.replace(
    /[\u0080-\uffff]/g,
    (wide) => `\\u${wide.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );

/**
 * Moves a chunk's code into a script, which V8 can cache (apps/gateway/src/code-cache.ts), and
 * returns a module that runs it and has the same exports. Their values are read once, so start-up
 * code may not export a variable that it assigns later.
 */
function asCachedScript(code: string, path: string) {
  const name = `${basename(path, '.js')}.cjs`;
  const chunks = [...new Set(code.match(/(?<=from|import)"\.\/[\w-]+\.js"/g))];
  const exported = /\bexport\{([^}]*)\}/.exec(code)?.[1]?.replace(/[\w$]+ as /g, '');
  // The first line is the preset's own `require`, in whose place the script is given one.
  const body = transformSync(code.slice(code.indexOf('\n')), {
    format: 'cjs',
    minifyWhitespace: true,
    define: { 'import.meta.url': '__url' },
  }).code.replace(/\bimport\(/g, '__import(');
  writeFileSync(
    `dist/${name}`,
    asAscii(`(function(module,require,__url,__import){"use strict";${body}\n})`),
  );
  writeFileSync('dist/.npmignore', '*.cache\n');
  return `import { runCached } from './code-cache.js';
${chunks.map((chunk, index) => `import * as chunk${index} from ${chunk};`).join('\n')}
const __chunks = { ${chunks.map((chunk, index) => `${chunk}: chunk${index}`).join(', ')} };
const __own = {};
runCached(new URL('${name}', import.meta.url))(
  __own,
  (id) => __chunks[id] ?? process.getBuiltinModule(id),
  import.meta.url,
  (id) => import(id),
);
export const { ${exported} } = __own.exports;
`;
}

/** Makes the gateway's bin start quickly. A build for the debugger keeps plain modules. */
export function withStartUpChunk(build: Options): Options {
  const renderChunk = (code: string, { path }: { path: string }) =>
    code.includes(MARK) && !build.sourcemap ? { code: asCachedScript(code, path) } : undefined;
  return {
    ...build,
    entry: ['src/cli.ts', 'src/code-cache.ts'],
    esbuildPlugins: [...(build.esbuildPlugins ?? []), oneChunk],
    plugins: [{ name: 'cached-script', renderChunk }],
  };
}
