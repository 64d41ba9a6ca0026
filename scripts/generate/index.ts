// Writes every committed file that is made from the code. With --check, fails if one is stale.
import { existsSync, mkdirSync, readFileSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { format, getFileInfo, resolveConfig } from 'prettier';
import { inRepository } from '../launch.ts';
import { packagingFiles } from './packaging.ts';
import { pluginPackages } from './plugins.ts';
import { referencePages } from './reference.ts';

const check = process.argv.includes('--check');

async function formatted(filepath: string, text: string) {
  if (!(await getFileInfo(filepath)).inferredParser) return text;
  return format(text, { ...(await resolveConfig(filepath)), filepath });
}

const plugins = await pluginPackages();
const files = new Map([...packagingFiles(plugins), ...(await referencePages(plugins))]);
const stale: string[] = [];

mkdirSync(inRepository('docs/reference'), { recursive: true });
for (const name of readdirSync(inRepository('docs/reference'))) {
  if (files.has(`docs/reference/${name}`)) continue;
  stale.push(`docs/reference/${name}`);
  if (!check) rmSync(inRepository(`docs/reference/${name}`));
}
for (const [name, content] of files) {
  const path = inRepository(name);
  const text = await formatted(path, content);
  if (existsSync(path) && readFileSync(path, 'utf8') === text) continue;
  stale.push(name);
  if (!check) writeFileSync(path, text);
}

for (const name of stale) console.error(`${check ? 'Stale:' : 'Updated'} ${name}`);
if (check && stale.length > 0) {
  console.error('Run "npm run generate", and commit the result.');
  process.exitCode = 1;
}
