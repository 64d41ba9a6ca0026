import { existsSync, mkdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { utimesSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, it } from 'vitest';
import { scratchFolder } from '../../../../tests/support/environment.ts';
import { watchPath } from './watch-path.ts';

it.for(['file', 'folder'])('follows a %s through its whole life', async (kind, test) => {
  const file = join(await scratchFolder(), 'a', 'b', 'note.txt');
  let seen;
  const read = () => (seen = existsSync(file) ? readFileSync(file, 'utf8') : 'absent');
  test.onTestFinished(watchPath(kind === 'file' ? file : dirname(file), read, { intervalMs: 20 }));
  const sees = (text) => expect.poll(() => seen, { timeout: 10_000 }).toBe(text);

  await expect.poll(() => seen, { timeout: 10_000 }).toBe('absent');
  for (const text of ['one', 'two']) {
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, text);
    await sees(text);
    writeFileSync(`${file}.new`, 'old');
    utimesSync(`${file}.new`, 1, 1);
    renameSync(`${file}.new`, file);
    await sees('old');
    rmSync(dirname(file), { recursive: true });
    await sees('absent');
  }
});
