import { existsSync, readFileSync, readdirSync } from 'node:fs';
import { inRepository } from '../launch.ts';

/** The fields of a `package.json` that a release reads. */
export interface Manifest {
  name: string;
  version: string;
  description: string;
  private?: boolean;
  keywords?: string[];
  repository?: { url: string };
  engines: { node: string };
  bin?: Record<string, string>;
  exports?: Record<string, string | Record<string, string>>;
  scripts?: Record<string, string>;
  dependencies?: Record<string, string>;
  optionalDependencies?: Record<string, string>;
}

/** A package of this repository. */
export interface Workspace {
  /** From the repository's root, with `/`. */
  folder: string;
  manifest: Manifest;
}

/** The `package.json` in a folder of the repository. */
export const manifestIn = (folder: string): Manifest =>
  JSON.parse(readFileSync(inRepository(`${folder}/package.json`), 'utf8'));

/** The packages that go to npm. Those with a bin are servers, and go to the MCP registry too. */
export const publicPackages = (): Workspace[] =>
  ['packages', 'apps']
    .flatMap((group) =>
      readdirSync(inRepository(group))
        .sort()
        .map((name) => `${group}/${name}`),
    )
    .filter((folder) => existsSync(inRepository(`${folder}/package.json`)))
    .map((folder) => ({ folder, manifest: manifestIn(folder) }))
    .filter(({ manifest }) => !manifest.private);

/** The GitHub repository, from the one place where it is set: the root's `repository.url`. */
export function repository() {
  const [, owner, name] =
    /^git\+https:\/\/github\.com\/([\w-]+)\/([\w.-]+)\.git$/.exec(
      manifestIn('.').repository?.url ?? '',
    ) ?? [];
  if (owner && name) return { owner, name, url: `https://github.com/${owner}/${name}` };
  throw new Error(
    'Write "repository.url" in package.json as git+https://github.com/OWNER/NAME.git',
  );
}
