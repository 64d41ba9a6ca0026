import { execSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, readFileSync, readdirSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { type Plugin, build as buildFile } from 'esbuild';
import type { Options } from 'tsup';
import { noticesPlugin } from './notices.ts';

interface Preset {
  /** Library entry points by output name. They import the package's `dependencies`. */
  library?: Record<string, string>;
  /** Packages with native code or data files, which no bundle may swallow. */
  native?: string[];
  /** Modules that a dependency of a worker loads on demand, for features that it never uses. */
  unused?: RegExp;
}

const base = {
  format: 'esm',
  platform: 'node',
  target: 'node26',
  splitting: true,
  removeNodeProtocol: false,
  silent: true,
  sourcemap: Boolean(process.env.SOURCE_MAPS),
} satisfies Options;

// Bundled CommonJS packages call `require` for Node's own modules. With `?.`, even a very old
// Node gets as far as the message that names the version it needs.
const banner = {
  js: `var require=process.getBuiltinModule?.('node:module').createRequire(import.meta.url);`,
};

const alias = {
  // This package's `main` is a UMD file whose `require` calls no bundler can follow.
  'jsonc-parser': 'jsonc-parser/lib/esm/main.js',
};

// esbuild would emit what core loads to serve, such as the whole SDK, although no worker serves.
const SERVER = /^\.\/start-\w+\.js$|^@modelcontextprotocol\//;

const neverLoaded = (filter: RegExp): Plugin => ({
  name: 'never-loaded',
  setup: (build) =>
    build.onResolve({ filter }, ({ kind }) =>
      kind === 'dynamic-import' ? { external: true } : undefined,
    ),
});

/**
 * Builds the charset detector, 1.3 MB, as a file of its own that a bundle imports as `path`. The
 * gateway then holds it once, and not once for each plugin that reads text.
 */
const sharedDecoder = (path: string): Plugin => ({
  name: 'shared-decoder',
  setup: (build) =>
    build.onResolve({ filter: /^@plugdeck\/core\/decode$/ }, async ({ path: entry }) => {
      await (decoderBuilt ??= buildFile({
        entryPoints: [entry],
        outfile: 'dist/workers/decode.js',
        bundle: true,
        platform: 'node',
        format: 'esm',
        minify: true,
      }));
      return { path, external: true };
    }),
});
let decoderBuilt: Promise<unknown> | undefined;

/**
 * The build of every workspace, run from its folder.
 *
 * | From                       | To                       | Dependencies |
 * | -------------------------- | ------------------------ | ------------ |
 * | `library` entries          | `dist/<name>.js`, types  | imported     |
 * | `src/cli.ts`               | `dist/cli.js`            | bundled      |
 * | `src/workers/<name>.ts`    | `dist/workers/<name>.js` | bundled      |
 * | `assets/`                  | `dist/assets/`           |              |
 *
 * Code finds a worker or asset as `new URL('../dist/workers/x.js', import.meta.url)` from a file
 * directly in `src/`. That one path is right in the source, in the package's bundles and in the
 * gateway, which receives the workers and assets of each workspace that it bundles.
 */
export function preset({ library = { index: 'src/index.ts' }, native = [], unused }: Preset = {}) {
  rmSync('dist', { recursive: true, force: true });
  mkdirSync('dist');
  const { dependencies, devDependencies } = JSON.parse(readFileSync('package.json', 'utf8'));
  copyFiles(workspacesIn(devDependencies));
  const esbuildPlugins = [noticesPlugin(workspacesIn({ ...dependencies, ...devDependencies }))];
  const bundled = {
    ...base,
    esbuildPlugins,
    banner,
    // Names stay, so that a logged stack trace can be read.
    minifyWhitespace: true,
    minifySyntax: true,
    esbuildOptions: (options) => void (options.alias = alias),
    external: native,
    noExternal: [new RegExp(`^(?!(?:${['node:.*', ...native].join('|')})(?:/|$))`)],
  } satisfies Options;

  const builds: Options[] = [];
  if (Object.keys(library).length > 0) {
    execSync('tsc --emitDeclarationOnly --declaration --outDir dist/types', { stdio: 'inherit' });
    builds.push({ ...base, banner, esbuildPlugins, entry: library });
  }
  if (existsSync('src/cli.ts')) {
    builds.push({
      ...bundled,
      entry: ['src/cli.ts'],
      esbuildPlugins: [...esbuildPlugins, sharedDecoder('./workers/decode.js')],
    });
  }
  const workers = existsSync('src/workers') ? readdirSync('src/workers') : [];
  const entry = workers
    .filter((name) => !name.endsWith('.test.ts'))
    .map((file) => [basename(file, '.ts'), `src/workers/${file}`]);
  // One build for all, so that they share the libraries that several use.
  if (entry.length > 0) {
    builds.push({
      ...bundled,
      entry: Object.fromEntries(entry),
      outDir: 'dist/workers',
      esbuildPlugins: [
        ...esbuildPlugins,
        sharedDecoder('./decode.js'),
        ...[SERVER, unused ?? []].flat().map(neverLoaded),
      ],
    });
  }
  return builds;
}

const workspacesIn = (dependencies: object = {}) =>
  Object.keys(dependencies).filter((name) => name.startsWith('@plugdeck/'));

function copyFiles(workspaces: string[]) {
  const copy = (from: string, to: string) => {
    if (existsSync(from)) cpSync(from, to, { recursive: true });
  };
  copy('assets', 'dist/assets');
  for (const name of workspaces) {
    for (const folder of ['dist/workers', 'dist/assets']) {
      copy(join('../../node_modules', name, folder), folder);
    }
  }
}
