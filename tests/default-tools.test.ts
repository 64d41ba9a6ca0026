import { expect, test } from 'vitest';
import { lintTools, listedText } from '../apps/gateway/src/doctor/portability.ts';
import { connectClient } from './support/gateway.ts';

test('every client accepts the default tools, and they fit their budget', async () => {
  const { tools } = await (await connectClient({})).listTools();
  expect(tools.map(({ name }) => name)).toContain('calculate');
  expect(lintTools(tools)).toEqual([]);
  expect(`[${tools.map(listedText).join()}]`.length).toBeLessThan(14_000);
  // Left out, an effect counts as "destroy", and clients then ask before every call.
  expect(tools.filter(({ annotations }) => !annotations.readOnlyHint)).toEqual([]);
});
