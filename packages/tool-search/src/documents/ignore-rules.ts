import { existsSync, readFileSync, statSync } from 'node:fs';
import { dirname, join, relative, sep } from 'node:path';
import ignore, { type Ignore } from 'ignore';
import { readText } from '../extract/decode.ts';

interface Layer {
  /** The directory that the patterns are relative to. */
  base: string;
  patterns: Ignore;
}

function readPatterns(path: string) {
  const exists = existsSync(path) && statSync(path).isFile();
  return exists ? readText(readFileSync(path)).text : '';
}

// As git does by default: letter case counts where the file system tells names apart by it.
const noPatterns = () => ignore({ ignorecase: ['darwin', 'win32'].includes(process.platform) });

const within = (base: string, path: string) => relative(base, path).replaceAll(sep, '/');

/** What git would ignore in one directory. */
export class IgnoreRules {
  /** Innermost first. */
  private readonly layers: readonly Layer[];
  /** The directory's own patterns, to tell when they change. */
  readonly source;

  private constructor(layers: readonly Layer[], source = '') {
    this.layers = layers;
    this.source = source;
  }

  /** The rules that reach `folder` from the repository around it, if there is one. */
  static above(folder: string): IgnoreRules {
    const parents: string[] = [];
    for (let path = folder; !existsSync(join(path, '.git'));) {
      if (path === dirname(path)) return new IgnoreRules([]);
      path = dirname(path);
      parents.unshift(path);
    }
    return parents.reduce((rules, parent) => rules.enter(parent), new IgnoreRules([]));
  }

  /** The rules inside a child directory. Throws if its patterns cannot be read. */
  enter(directory: string): IgnoreRules {
    const layers = this.layers.map((layer) => {
      const path = `${within(layer.base, directory)}/`;
      if (!layer.patterns.ignores(path)) return layer;
      // The user or an inner rule asked for this directory, so its contents are judged on their own.
      const exception = `!/${path.replace(/[\\*?[\]]/g, '\\$&')}`;
      return { ...layer, patterns: noPatterns().add(layer.patterns).add(exception) };
    });
    const files = ['.git/info/exclude', '.gitignore'];
    const source = files.map((file) => readPatterns(join(directory, file))).join('\n');
    if (source.trim()) layers.unshift({ base: directory, patterns: noPatterns().add(source) });
    return new IgnoreRules(layers, source);
  }

  ignores(path: string, isDirectory: boolean): boolean {
    for (const { base, patterns } of this.layers) {
      const { ignored, unignored } = patterns.test(within(base, path) + (isDirectory ? '/' : ''));
      if (ignored || unignored) return ignored;
    }
    return false;
  }
}
