import { readFileSync, readdirSync } from 'node:fs';
import { inRepository } from './launch.ts';

const LEFT_OUT = /^(?:node_modules|dist|\.turbo|CHANGELOG\.md)$/;

/** The starter's files by path. They ship as one JSON file, since npm drops a `.gitignore`. */
export function starterTemplate(folder = ''): Record<string, string> {
  const inStarter = (path: string) => inRepository(`examples/starter/${path}`);
  return Object.fromEntries(
    readdirSync(inStarter(folder), { withFileTypes: true })
      .filter(({ name }) => !LEFT_OUT.test(name))
      .flatMap((entry) => {
        const path = folder + entry.name;
        if (entry.isDirectory()) return Object.entries(starterTemplate(`${path}/`));
        return [[path, readFileSync(inStarter(path), 'utf8')]];
      }),
  );
}
