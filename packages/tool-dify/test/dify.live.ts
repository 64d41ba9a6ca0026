import { connect } from '@plugdeck/core/testing';
import { expect, onTestFinished, test } from 'vitest';
import plugin from '../src/index.ts';

// It sends two messages, so it spends a little of the app's credit.
test.skipIf(!process.env.DIFY_API_KEY)('the app in DIFY_API_KEY holds a conversation', async () => {
  const deck = await connect(plugin, { env: process.env });
  onTestFinished(() => deck.close());
  expect(await deck.check()).toMatchObject([{ ok: true }]);
  const first = await deck.call('generate_dify', { message: 'Say hello.' });
  expect(first).toMatchObject({ isError: false, data: { answer: expect.stringMatching(/\S/) } });
  const { conversation_id } = first.data;
  const second = await deck.call('generate_dify', { message: 'Once more.', conversation_id });
  expect(second).toMatchObject({ isError: false, data: { conversation_id } });
});
