import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import * as z from 'zod';
import { DiskStorage } from './disk.ts';
import { Records } from './records.ts';

function open() {
  const folder = mkdtempSync(join(tmpdir(), 'plugdeck-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return { folder, storage: new DiskStorage('one', folder) };
}

test('changes land in order, under one scope, until they expire', async () => {
  const { folder, storage } = open();
  await Promise.all([
    storage.set('notes', 'a', 'x'.repeat(2e6), 60_000),
    storage.set('notes', 'a', 'last', 60_000),
    storage.set('notes', 'b', 'gone', 60_000),
    storage.delete('notes', 'b'),
    storage.set('notes', 'c', 'expired', -120_000),
  ]);
  const read = (key) => storage.get('notes', key);
  expect(await Promise.all(['a', 'b', 'c'].map(read))).toEqual(['last', undefined, undefined]);
  expect(await new DiskStorage('other', folder).get('notes', 'a')).toBeUndefined();
  await storage.sweep();
  expect(readdirSync(join(folder, 'notes'))).toHaveLength(1);
});

test('a record of another version or shape counts as none', async () => {
  const { storage } = open();
  const records = (version, n) =>
    new Records(storage, { kind: 'notes', version, schema: z.object({ n }) });
  await records(1, z.number()).set('../id', { n: 1 }, 60_000);
  expect(await records(1, z.number()).get('../id')).toEqual({ n: 1 });
  expect(await records(2, z.number()).get('../id')).toBeUndefined();
  expect(await records(1, z.string()).get('../id')).toBeUndefined();
});
