import assert from 'node:assert/strict';
import { cpSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { inRepository } from '../launch.ts';
import { QUIETLY, inTools, sh } from './shell.ts';
import { manifestIn, publicPackages } from './workspaces.ts';

const AUTHOR = '-c user.name=Rehearsal -c user.email=rehearsal@example.com -c commit.gpgsign=false';

/** Commits the working tree, unsaved changes included, to a new repository in `copy`. */
export async function copyRepository(copy: string): Promise<void> {
  const files = await sh('git ls-files -z --cached --others --exclude-standard', inRepository(''));
  for (const file of files.split('\0').filter((name) => name && existsSync(inRepository(name)))) {
    cpSync(inRepository(file), join(copy, file));
  }
  await sh(`git init -q -b main && git add -A && git ${AUTHOR} commit -qm Copy`, copy);
  await sh('git config user.name Rehearsal && git config user.email rehearsal@example.com', copy);
}

/** The variables under which npm knows only `registry`, and none of the user's credentials. */
export async function onlyRegistry(copy: string, registry: string) {
  const userconfig = join(copy, '../publish.npmrc');
  const lines = [
    `@plugdeck:registry=${registry}`,
    `${registry.slice('http:'.length)}:_authToken=rehearsal`,
  ];
  writeFileSync(userconfig, lines.join('\n'));
  // Without these two, npm on GitHub would ask for a real identity token.
  const env = {
    npm_config_userconfig: userconfig,
    npm_config_registry: registry,
    ACTIONS_ID_TOKEN_REQUEST_URL: '',
    ACTIONS_ID_TOKEN_REQUEST_TOKEN: '',
  };
  assert.equal(new URL(registry).hostname, '127.0.0.1');
  for (const key of ['registry', '@plugdeck:registry']) {
    assert.equal(await sh(`npm config get ${key}`, copy, env), registry);
  }
  for (const { folder } of publicPackages()) {
    const { publishConfig } = JSON.parse(readFileSync(join(copy, folder, 'package.json'), 'utf8'));
    assert.deepEqual(
      publishConfig,
      { access: 'public' },
      `${folder} could be published elsewhere.`,
    );
  }
  return env;
}

/** Installs the copy, and versions it as a maintainer would. Gives the new version. */
export async function versionCopy(
  copy: string,
  publishing: Record<string, string>,
): Promise<string> {
  const read = (path: string) => readFileSync(join(copy, path), 'utf8');
  const setOwner = (owner: string) =>
    writeFileSync(
      join(copy, 'package.json'),
      read('package.json').replace(/(?<=github\.com\/)[\w-]+/, owner),
    );
  await sh(`npm ci ${QUIETLY} --include=dev`, copy);

  setOwner('OWNER');
  await assert.rejects(sh('npm run release', copy, publishing), /has no owner yet/);
  setOwner('rehearsal');
  await assert.rejects(sh('npm publish -w @plugdeck/core', copy, publishing), /has no \.\/dist/);

  writeFileSync(
    join(copy, '.changeset/rehearsal.md'),
    "---\n'@plugdeck/core': minor\n---\n\nA rehearsal.\n",
  );
  await sh('npm run release:version', copy);
  const { version } = JSON.parse(read('apps/gateway/package.json'));
  assert.notEqual(version, manifestIn('apps/gateway').version);
  const lock = JSON.parse(read('package-lock.json'));
  for (const { folder, manifest } of publicPackages()) {
    assert.equal(lock.packages[folder].version, version, `The lockfile lags behind ${folder}.`);
    assert.ok(read(`${folder}/CHANGELOG.md`).includes(version));
    if (!manifest.bin) continue;
    const server = JSON.parse(read(`${folder}/server.json`));
    assert.deepEqual([server.version, server.packages[0].version], [version, version]);
    assert.equal(server.name, JSON.parse(read(`${folder}/package.json`)).mcpName);
    assert.match(server.name, /^io\.github\.rehearsal\//);
  }
  // The copy's scripts look for the release tools in their own tree.
  cpSync(inTools('node_modules'), join(copy, 'scripts/release/tools/node_modules'), {
    recursive: true,
    verbatimSymlinks: true,
  });
  return version;
}
