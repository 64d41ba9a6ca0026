import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Secrets, readConfigFile } from '@plugdeck/core/host';
import { expect, it, onTestFinished, vi } from 'vitest';
import { scratchFolder } from '../../../../tests/support/environment.ts';
import { followAccess } from './follow.ts';

it('waits before it takes an empty file for the end of all profiles', async () => {
  const path = join(await scratchFolder(), 'plugdeck.json');
  writeFileSync(path, '');
  const applied = [];
  const apply = ({ profiles }) => void applied.push(profiles);
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  onTestFinished(() => void vi.useRealTimers());
  onTestFinished(followAccess(readConfigFile(path), { secrets: new Secrets() }, apply));

  await vi.advanceTimersByTimeAsync(4000);
  expect(applied).toEqual([]);
  await vi.advanceTimersByTimeAsync(10_000);
  await expect.poll(() => applied[0]).toEqual({});
});
