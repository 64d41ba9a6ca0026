import { resolve } from 'node:path';
import type { Options } from 'tsup';

const namespace = 'lazy';

/**
 * Keeps all that `root` imports in one chunk. esbuild gives a file its own chunk for each
 * combination of `import()` targets that reach it, which would cut the start-up code into three
 * dozen files for Node to find, read and link. Once every target imports `root`, there is one
 * combination. Relative `import()` targets must have named exports only.
 */
export function withStartUpChunk(root: string, build: Options): Options {
  const oneChunk: NonNullable<Options['esbuildPlugins']>[number] = {
    name: 'start-up-chunk',
    setup(esbuild) {
      esbuild.onResolve({ filter: /^\./ }, ({ kind, path, resolveDir }) =>
        kind === 'dynamic-import' && !resolveDir.includes('node_modules')
          ? { path: resolve(resolveDir, path), namespace }
          : undefined,
      );
      esbuild.onLoad({ filter: /./, namespace }, ({ path }) => ({
        contents: `import ${JSON.stringify(resolve(root))}; export * from ${JSON.stringify(path)};`,
        resolveDir: '.',
      }));
    },
  };
  return {
    ...build,
    esbuildPlugins: [...(build.esbuildPlugins ?? []), oneChunk],
    plugins: [{ name: 'ascii', renderChunk: (code) => ({ code: asAscii(code) }) }],
  };
}

// One wide character makes V8 hold a whole file at two bytes a character. esbuild escapes them
// everywhere but in regular expressions.
const asAscii = (code: string) =>
  code.replace(
    /[\u0100-\uffff]/g,
    (wide) => `\\u${wide.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
