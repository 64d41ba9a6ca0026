import { existsSync, readFileSync, readdirSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { Options } from 'tsup';

type Plugin = NonNullable<Options['esbuildPlugins']>[number];

/** Where a built package credits the code and data of others that it holds. */
export const NOTICES = 'dist/THIRD-PARTY-NOTICES.txt';

const HEADING = 'This package holds the following work of others, each under its own licence.';
const RULE = `\n\n${'='.repeat(100)}\n`;
const LEGAL_FILE = /^(?:licen[cs]e|copying|notice|third.?party|ofl)|\.(?:licen[cs]e|notice)$/i;

const read = (path: string) => readFileSync(path, 'utf8').replaceAll('\r\n', '\n').trim();

/** The legal texts in a folder, or at any depth under it. */
const legalFiles = (folder: string, recursive: boolean) =>
  (existsSync(folder) ? readdirSync(folder, { recursive, withFileTypes: true }) : [])
    .filter(
      (entry) => entry.isFile() && LEGAL_FILE.test(entry.name) && !/\.[cm]?[jt]s$/.test(entry.name),
    )
    .map((entry) => join(entry.parentPath, entry.name));

const inModules = (name: string) => join('../../node_modules', name);

function licenceTexts(folder: string) {
  const texts = legalFiles(folder, false).map(read);
  const readme = join(folder, 'README.md');
  if (texts.length > 0 || !existsSync(readme)) return texts;
  return /^#+ licen[cs]e\b[^]*/im.exec(read(readme)) ?? [];
}

function packageNotice(folder: string) {
  const { name, version, license, author, repository } = JSON.parse(
    read(join(folder, 'package.json')),
  );
  const texts = licenceTexts(folder);
  if (!license && texts.length === 0)
    throw new Error(`${name} has no licence, so it may not be bundled.`);
  const source = repository?.url ?? repository ?? `https://www.npmjs.com/package/${name}`;
  const fallback = `By ${author?.name ?? author ?? 'its authors'}. Its package holds no licence text.`;
  return [
    `${name} ${version}${license ? ` (${license})` : ''}\nSource: ${source}`,
    ...(texts.length > 0 ? texts : [fallback]),
  ].join('\n\n');
}

/** The packages that the MCP SDK's own build has bundled into a file. Its comments name them. */
function noticesWithin(path: string) {
  if (!path.includes('@modelcontextprotocol/')) return [];
  const names = read(path).matchAll(/^\/\/#region \S*\/node_modules\/((?:@[^/]+\/)?[^/]+)/gm);
  return [...new Set([...names].map(([, name = '']) => name))].map((name) =>
    [`${name}, as bundled in the MCP SDK`, ...licenceTexts(inModules(name))].join('\n\n'),
  );
}

/** The notices of a workspace whose build this package takes in. */
function inherited(name: string) {
  const own = join(inModules(name), NOTICES);
  if (existsSync(own)) return read(own).split(RULE).slice(1);
  // A web page's bundler lists its scripts, but not the fonts that its styles pull in.
  const { devDependencies = {} } = JSON.parse(read(join(inModules(name), 'package.json')));
  const fonts = Object.keys(devDependencies).filter((one) => one.startsWith('@fontsource'));
  return fonts.map((font) => packageNotice(inModules(font)));
}

/**
 * Writes the notices of the package being built: every package with code in one of its bundles,
 * the licences among its assets, and the notices of the `workspaces` that it takes in.
 */
export function noticesPlugin(workspaces: string[]): Plugin {
  const folders = new Set<string>();
  const within = new Set<string>();
  const write = () => {
    const assets = legalFiles('dist/assets', true).map((path) => {
      const title = /^licen[cs]e/i.test(basename(path)) ? `Files beside ${path}` : path;
      return `${title.replaceAll('\\', '/')}\n\n${read(path)}`;
    });
    const notices = [
      ...[...folders].map(packageNotice),
      ...within,
      ...assets,
      ...workspaces.flatMap(inherited),
    ];
    writeFileSync(NOTICES, `${[HEADING, ...[...new Set(notices)].sort()].join(RULE)}\n`);
  };
  return {
    name: 'notices',
    setup(build) {
      build.initialOptions.metafile = true;
      // A package has several bundles, built at once. Each adds its own, and the last has them all.
      build.onEnd(({ metafile }) => {
        for (const { inputs } of Object.values(metafile?.outputs ?? {})) {
          for (const [path, { bytesInOutput }] of Object.entries(inputs)) {
            const folder = /^(?:[\w()-]+:)?(.*node_modules\/(?:@[^/]+\/)?[^/]+)\//.exec(path)?.[1];
            if (!folder || bytesInOutput === 0) continue;
            folders.add(folder);
            for (const notice of noticesWithin(path)) within.add(notice);
          }
        }
        write();
      });
    },
  };
}
