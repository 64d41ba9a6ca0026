import { describe, expect, it, vi } from 'vitest';
import * as z from 'zod';
import { ERAS, toolOf } from '../../test/deck.ts';
import { elicit, listRoots, sample } from '../index.ts';

const confirm = elicit('Sure?', z.object({ sure: z.boolean() }));
const YES = { action: 'accept', content: { sure: true } };

describe.each(ERAS)('a %s client', (era) => {
  it('answers forms, sampling and roots, over several rounds', async () => {
    const execute = async (_, { ask }) => {
      const { first } = await ask({ first: confirm });
      const messages = [{ role: 'user', content: { type: 'text', text: 'Hi' } }];
      const { reply, folders } = await ask({
        reply: sample({ messages, maxTokens: 5 }),
        folders: listRoots(),
      });
      return [first.content.sure, reply.content.text, folders.roots[0].uri].join();
    };
    const onForm = vi.fn(() => YES);
    const deck = await toolOf(
      { execute, effect: 'write' },
      {
        era,
        elicit: onForm,
        sample: () => ({
          role: 'assistant',
          model: 'test',
          content: { type: 'text', text: 'Hello' },
        }),
        roots: [{ uri: 'file:///work' }],
      },
    );
    expect((await deck.call('tool')).text).toBe('true,Hello,file:///work');
    expect(onForm).toHaveBeenCalledOnce();
  });

  it('is asked even when the handler catches everything', async () => {
    const execute = (_, call) => call.ask({ confirm }).catch(() => 'swallowed');
    const deck = await toolOf({ execute }, { era, elicit: () => ({ action: 'decline' }) });
    expect((await deck.call('tool')).data).toEqual({ confirm: { action: 'decline' } });
  });

  it('cannot slip in an answer that does not fit the form', async () => {
    const execute = (_, call) => call.ask({ confirm });
    const deck = await toolOf(
      { execute },
      { era, elicit: () => ({ action: 'accept', content: { sure: 'no' } }) },
    );
    expect(await deck.call('tool')).toMatchObject({
      isError: true,
      text: expect.stringContaining('"sure"'),
    });
  });

  it('says what it offers', async () => {
    const execute = (_, { can }) => [can('elicitation'), can('sampling'), can('roots')].join();
    const deck = await toolOf({ execute }, { era, roots: [] });
    expect((await deck.call('tool')).text).toBe('false,false,true');
  });
});

it('refuses a confirmation that is unasked, replayed, altered or borrowed', async () => {
  const wrote = vi.fn(() => 'written');
  const deck = await toolOf(
    {
      effect: 'destroy',
      parameters: z.object({ row: z.int() }),
      execute: (_, call) => call.ask({ confirm }).then(wrote),
    },
    { elicit: () => YES },
  );
  const round = (more, { client } = deck) =>
    client.request(
      { method: 'tools/call', params: { name: 'tool', arguments: { row: 1 }, ...more } },
      { allowInputRequired: true },
    );
  const inputResponses = { confirm: YES };

  const { requestState, inputRequests } = await round({ inputResponses });
  expect(Object.keys(inputRequests)).toEqual(['confirm']);
  const answered = { inputResponses, requestState };
  await expect(round({ ...answered, arguments: { row: 2 } })).rejects.toThrow(
    'Invalid requestState',
  );
  await expect(round(answered, await deck.as('other'))).rejects.toThrow('Invalid requestState');
  expect(wrote).not.toHaveBeenCalled();

  await round(answered);
  await expect(round(answered)).rejects.toThrow('Invalid requestState');
  expect(wrote).toHaveBeenCalledOnce();
});
