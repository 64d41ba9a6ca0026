// Releases a copy of the repository to a registry on loopback, then uses it as a stranger would.
import assert from 'node:assert/strict';
import { chmodSync, mkdtempSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { Consumer } from './consumer.ts';
import { THIS_PLATFORM, startNodeMirror } from './node-mirror.ts';
import { copyRepository, onlyRegistry, versionCopy } from './publish-copy.ts';
import { startRegistry } from './registry.ts';
import { inTools, installTools, sh, step, tool } from './shell.ts';
import { smoke, startServices } from './smoke.ts';
import { manifestIn, publicPackages } from './workspaces.ts';

/** In MB, without optional packages. */
const LARGEST: Record<string, number> = {
  '@plugdeck/tool-calculator': 30,
  '@plugdeck/gateway': 25,
};

const pluginOf = (bin: string) => bin.replace('plugdeck-', '');
const builtIns = publicPackages()
  .flatMap(({ manifest }) => Object.keys(manifest.bin ?? {}))
  .filter((bin) => bin !== 'plugdeck')
  .map(pluginOf);

const root = realpathSync(mkdtempSync(join(tmpdir(), 'plugdeck-rehearsal-')));
console.log(`Rehearsing in ${root}, which stays if a step fails.`);
const copy = join(root, 'repository');
await step('Install the release tools, and copy the repository', () =>
  Promise.all([installTools(), copyRepository(copy)]),
);
const [registry, services] = await Promise.all([startRegistry(root), startServices(root)]);
const stage = { root, registry: registry.url, plugins: services.plugins };
const publishing = await onlyRegistry(copy, registry.url);

// It builds a clone of the first commit, so it can run beside the release. That build is the root's
// `prepare` script, so this one install cannot ignore scripts.
const fromGit = new Consumer(stage, 'from-git');
const [version] = await Promise.all([
  step('Refuse without an owner or a build, then version', () => versionCopy(copy, publishing)),
  step('Install from a git URL', () =>
    fromGit.run(`npm install --prefer-offline --allow-git=all git+${pathToFileURL(copy).href}`),
  ),
]);
await step(`Publish ${version} to ${registry.url}`, () => sh('npm run release', copy, publishing));

const sizes: Record<string, object> = {};
for (const { manifest } of publicPackages()) {
  await step(`Install ${manifest.name} alone, and use it`, async () => {
    const alone = new Consumer(stage, manifest.name);
    await alone.install(`--omit=optional ${manifest.name}@${version}`);
    alone.assertAlone(manifest);
    const { content, onDisk } = alone.megabytes();
    sizes[manifest.name] = { 'MB of files': content, 'MB on disk': onDisk };
    assert.ok(
      content < (LARGEST[manifest.name] ?? Infinity),
      `${manifest.name} takes ${content} MB.`,
    );
    for (const bin of Object.keys(manifest.bin ?? {})) {
      await alone.use(bin, version, bin === 'plugdeck' ? builtIns : [pluginOf(bin)]);
    }
  });
}

const gateway = new Consumer(stage, '@plugdeck/gateway');
const greeter = await step('Create a plugin, then type-check, test and pack it', async () => {
  await gateway.run(`"${gateway.bin('plugdeck')}" create "${join(root, 'greeter')}"`);
  const created = new Consumer(stage, 'greeter');
  await created.install();
  await created.run('npm test && npm run build');
  // Once more with the types of its dependencies, so that those of @plugdeck/core must resolve.
  await created.run('npx --no tsc --noEmit --skipLibCheck false');
  await created.run('npm pack');
  return `"${join(created.folder, 'greeter-0.1.0.tgz')}"`;
});

await step('Create a plugin from a clone, and build it with its own and an older zod', async () => {
  await sh(`node apps/gateway/dist/cli.js create "${join(root, 'linked')}"`, copy);
  const created = new Consumer(stage, 'linked');
  for (const zod of ['', 'zod@4.0.0']) {
    await created.install(zod);
    await created.run('npm run build && npm test');
  }
});

async function useWithGreeter(consumer: Consumer, expected: string) {
  await consumer.install(greeter);
  await consumer.use('plugdeck', expected, ['greeter', ...builtIns], { greeter: {} });
}

await step('Load that plugin into the gateway from the registry', () =>
  useWithGreeter(gateway, version),
);
await step('Load it into the gateway from git', () =>
  useWithGreeter(fromGit, manifestIn('apps/gateway').version),
);
await step('Install the gateway from a packed tarball, and use it', async () => {
  const packed = new Consumer(stage, 'from-tarball');
  await sh(`npm pack -w @plugdeck/gateway --pack-destination "${packed.folder}"`, copy);
  await packed.install(`./plugdeck-gateway-${version}.tgz`);
  await packed.use('plugdeck', version, builtIns);
});

await step('Set up a client through npx, clear its cache, and start the entry', async () => {
  const user = new Consumer(stage, 'through-npx');
  const { folder } = user;
  const cache = join(folder, 'cache');
  const home = { HOME: folder, XDG_CONFIG_HOME: folder, XDG_DATA_HOME: folder, APPDATA: folder };
  const npm = {
    npm_config_cache: cache,
    npm_config_userconfig: await user.run('npm config get userconfig'),
  };
  const install = `install cursor --config "${user.config()}"`;
  await sh(`npx --yes --ignore-scripts @plugdeck/gateway ${install}`, folder, { ...home, ...npm });
  rmSync(cache, { recursive: true });
  const { mcpServers } = JSON.parse(readFileSync(join(folder, '.cursor/mcp.json'), 'utf8'));
  await smoke({ folder, ...mcpServers.plugdeck }, version, builtIns);
});

await step('Pack the desktop bundle, unpack it and use it', async () => {
  const NODEJS_ORG_MIRROR = await startNodeMirror(root);
  await sh(`npm run bundle:mcpb -- ${THIS_PLATFORM}`, copy, { NODEJS_ORG_MIRROR });
  const desktop = new Consumer(stage, 'desktop');
  await desktop.run(`${tool('mcpb')} unpack "${copy}/plugdeck-${THIS_PLATFORM}.mcpb" bundle`);
  const extensionPath = join(desktop.folder, 'bundle');
  // As Claude Desktop leaves them.
  for (const file of ['node', 'start.sh']) chmodSync(join(extensionPath, file), 0o600);
  const manifest = JSON.parse(readFileSync(join(extensionPath, 'manifest.json'), 'utf8'));
  // The function with which a desktop app turns the filled-in form into a command.
  const { getMcpConfigForManifest } = await import(
    pathToFileURL(inTools('node_modules/@anthropic-ai/mcpb/dist/index.js')).href
  );
  const filledIn = async (userConfig: object) => ({
    folder: desktop.folder,
    ...(await getMcpConfigForManifest({ manifest, extensionPath, userConfig, systemDirs: {} })),
  });
  await smoke(await filledIn({}), version, ['calculator', 'db']);
  await smoke(await filledIn({ PLUGDECK_CONFIG: desktop.config() }), version, builtIns);
});

console.table(sizes);
await Promise.all([registry.stop(), services.close()]);
rmSync(root, { recursive: true, force: true });
