import { expect, it, onTestFinished, vi } from 'vitest';
import { writeLog } from './logger.ts';

it('counts the lines that a full disk refuses, and says so when there is room', () => {
  let [full, written] = [true, ''];
  const write = vi.spyOn(process.stderr, 'write').mockImplementation((text, done) => {
    if (!full) written += text;
    done(full ? new Error('ENOSPC') : undefined);
    return true;
  });
  onTestFinished(() => write.mockRestore());
  writeLog('1\n2\n');
  writeLog('3\n');
  full = false;
  writeLog('4\n');
  writeLog('5\n');
  expect(written).toMatch(/^\n\{.*full disk","dropped":3\}\n4\n5\n$/);
});
