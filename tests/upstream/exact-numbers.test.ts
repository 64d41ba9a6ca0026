import { expect, it } from 'vitest';
import { run } from '../support/gateway.ts';
import { front, listed, plain } from '../support/upstreams.ts';
import {
  asLines,
  initialize,
  openSession,
  post,
  postStateless,
  toolCall,
} from '../support/wire.ts';

const LITERALS = ['9007199254740993', '0.1234567890123456789012', '1e400', '1.10', '-0'];
const n = LITERALS.map((literal) => JSON.rawJSON(literal));
const TEXT = `{"n":[${LITERALS.join()}]}`;

it('passes every digit both ways, in arguments, results and _meta', async () => {
  const { url, flags, client } = await front({ up: plain() });
  await listed(client, 'up_echo');
  const session = await openSession(url);
  const call = toolCall(n[0], 'up_echo', { n }, { _meta: { mine: { n } } });
  const responses = [
    await postStateless(url, call),
    await post(url, call, session),
    await post(url, call, { ...session, accept: 'text/event-stream' }),
  ];
  const piped = await run(flags, { input: asLines(initialize(), call) });
  for (const text of [...(await Promise.all(responses.map((one) => one.text()))), piped.stdout]) {
    expect(text).toContain(`"args":${TEXT},"meta":{"mine":${TEXT}`);
    expect(text).toContain('"id":9007199254740993');
  }

  const result = { content: [], structuredContent: { n }, _meta: { mine: { n } } };
  const raw = await (await postStateless(url, toolCall(1, 'up_raw', { result }))).text();
  expect(raw).toContain(`"_meta":{"mine":${TEXT}`);
});
