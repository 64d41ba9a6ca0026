import assert from 'node:assert/strict';
import { existsSync, lstatSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { QUIETLY, sh } from './shell.ts';
import { type Installed, smoke } from './smoke.ts';
import { type Manifest, manifestIn, publicPackages } from './workspaces.ts';

/** What a rehearsal's folders share. */
export interface Stage {
  root: string;
  registry: string;
  /** The settings that point the plugins at local servers. */
  plugins: object;
}

/** An empty folder outside the checkout, and what a user installs into it. */
export class Consumer {
  readonly folder: string;
  private readonly stage: Stage;

  constructor(stage: Stage, name: string) {
    this.stage = stage;
    this.folder = join(stage.root, name);
    mkdirSync(this.folder, { recursive: true });
    this.write('.npmrc', `@plugdeck:registry=${stage.registry}\n`);
    if (!existsSync(join(this.folder, 'package.json')))
      this.write('package.json', '{ "type": "module" }');
  }

  write(name: string, text: string): string {
    writeFileSync(join(this.folder, name), text);
    return join(this.folder, name);
  }

  run = (line: string) => sh(line, this.folder);
  install = (what = '') => this.run(`npm install ${QUIETLY} ${what}`);
  has = (path: string) => existsSync(join(this.folder, 'node_modules', path));
  bin = (name: string) => join(this.folder, 'node_modules/.bin', name);

  /** The size of everything installed, in MB: of the files' content, and in whole disk blocks. */
  megabytes(): { content: number; onDisk: number } {
    const modules = join(this.folder, 'node_modules');
    const names = readdirSync(modules, { recursive: true, encoding: 'utf8' });
    const all = names.map((name) => lstatSync(join(modules, name)));
    const total = (sizes: number[]) =>
      Number((sizes.reduce((sum, size) => sum + size, 0) / 1e6).toFixed(1));
    return {
      content: total(all.filter((one) => one.isFile()).map(({ size }) => size)),
      onDisk: total(all.map(({ blocks }) => blocks * 512)),
    };
  }

  /** A config that holds the local servers and `more` plugins. Gives its path. */
  config(more = {}): string {
    return this.write(
      'plugdeck.json',
      JSON.stringify({ plugins: { ...this.stage.plugins, ...more } }),
    );
  }

  /** Uses plugins through an installed bin. */
  use(bin: string, version: string, plugins: string[], more = {}): Promise<void> {
    const server: Installed = {
      folder: this.folder,
      command: this.bin(bin),
      args: ['--config', this.config(more)],
    };
    return smoke(server, version, plugins);
  }

  /** Checks that a package came with its papers, and without any other plugin or what only that needs. */
  assertAlone({ name, dependencies = {} }: Manifest): void {
    for (const file of ['README.md', 'LICENSE', 'dist/THIRD-PARTY-NOTICES.txt']) {
      assert.ok(this.has(`${name}/${file}`), `${name} lacks ${file}.`);
    }
    const own = new Set([
      name,
      '@plugdeck/core',
      ...Object.keys({ ...dependencies, ...manifestIn('packages/core').dependencies }),
    ]);
    const others = publicPackages().flatMap(({ manifest }) => [
      manifest.name,
      ...Object.keys(manifest.dependencies ?? {}),
    ]);
    assert.deepEqual(
      others.filter((other) => !own.has(other) && this.has(other)),
      [],
    );
  }
}
