import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { Secrets, readConfigFile } from '@plugdeck/core/host';
import { expect, it, onTestFinished, vi } from 'vitest';
import { scratchFolder } from '../../../../tests/support/environment.ts';
import { followAccess } from './follow.ts';

it('waits before it takes an empty file for the end of all profiles', async () => {
  const path = join(await scratchFolder(), 'plugdeck.json');
  writeFileSync(path, '{ "profiles": { "user": {} } }');
  const applied = [];
  const apply = ({ profiles }) => void applied.push(Object.keys(profiles));
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  onTestFinished(() => void vi.useRealTimers());
  onTestFinished(followAccess(readConfigFile(path), { secrets: new Secrets() }, apply));

  // The watcher's first look may come after any one write.
  while (vi.getTimerCount() === 0) {
    writeFileSync(path, '');
    await delay(50);
  }
  expect(applied).toEqual([['user']]);
  await vi.advanceTimersByTimeAsync(5000);
  await expect.poll(() => applied).toEqual([['user'], []]);
});
