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

it('passes on every digit of a result, and refuses an argument that would be rounded', async () => {
  const { url, flags, client } = await front({ up: plain() });
  await listed(client, 'up_wide');
  const session = await openSession(url);
  const [call, streamed] = [{}, { progressToken: 1 }].map((_meta) =>
    toolCall(1, 'up_wide', {}, { _meta }),
  );
  const rounded = JSON.stringify(toolCall(2, 'calculate', { expression: '1', digits: 0 })).replace(
    '"digits":0',
    '"digits":9007199254740993',
  );
  const responses = [
    await postStateless(url, call),
    await postStateless(url, streamed),
    await post(url, call, session),
    await post(url, call, { ...session, accept: 'text/event-stream' }),
  ];
  const piped = await run(flags, { input: asLines(initialize('2024-11-05'), call, rounded) });
  const printed = await run(['call', 'up_wide', '--json', ...flags]);
  for (const text of [
    ...(await Promise.all(responses.map((one) => one.text()))),
    piped.stdout,
    printed.stdout,
  ]) {
    expect(text).toMatch(/"id\\?": ?9007199254740993\s*\}/);
  }
  expect(piped.stdout).toContain('9007199254740993 has more digits');
});
