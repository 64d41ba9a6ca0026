import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { scratchFolder } from '../support/environment.ts';
import { connectClient } from '../support/gateway.ts';
import { call, front, journal, listed, plain } from '../support/upstreams.ts';

const ACCEPT = { action: 'accept', content: {} };
const bearer = (key) => ({ authorization: `Bearer ${key}` });
const keyOf = (key) => ({ sha256: createHash('sha256').update(key).digest('hex'), profile: 'all' });
const KEYS = { auth: { keys: { ada: keyOf('ada'), bob: keyOf('bob') } }, profiles: { all: {} } };

/** One round of a 2026-07-28 call, with no client to answer for us. */
async function round(url, params, headers = {}) {
  const _meta = {
    'io.modelcontextprotocol/protocolVersion': '2026-07-28',
    'io.modelcontextprotocol/clientCapabilities': { elicitation: {} },
  };
  const response = await fetch(url, {
    method: 'POST',
    headers: {
      ...headers,
      'content-type': 'application/json',
      accept: 'application/json, text/event-stream',
      'mcp-protocol-version': '2026-07-28',
      'mcp-method': 'tools/call',
      'mcp-name': 'up_confirm',
    },
    body: JSON.stringify({
      jsonrpc: '2.0',
      id: 1,
      method: 'tools/call',
      params: { name: 'up_confirm', arguments: { who: 'x' }, _meta, ...params },
    }),
  });
  return response.json();
}
const answering = ({ requestState, inputRequests }) => ({
  requestState,
  inputResponses: Object.fromEntries(Object.keys(inputRequests).map((key) => [key, ACCEPT])),
});

it("keeps a shared stdio server's questions with the caller who raised them", async () => {
  const JOURNAL = join(await scratchFolder(), 'journal');
  const asked = [];
  const { client: ada, url } = await front(
    { up: plain({ JOURNAL }) },
    {
      config: KEYS,
      headers: bearer('ada'),
      era: 'legacy',
      capabilities: { elicitation: {}, roots: {} },
      setUp(client) {
        client.setRequestHandler(
          'elicitation/create',
          ({ params }) => (asked.push(params.message), ACCEPT),
        );
        client.setRequestHandler('roots/list', () => (asked.push('roots'), { roots: [] }));
      },
    },
  );
  await listed(ada, 'up_confirm');
  const bob = await connectClient(url, { headers: bearer('bob'), era: 'legacy' });

  // A parked call is resumed by its own caller, once, and is not run again.
  const { result: question } = await round(url, {}, bearer('ada'));
  expect(question.requestState).toMatch(/^pd_/);
  expect((await round(url, answering(question), bearer('bob'))).error.message).toContain(
    'Invalid requestState',
  );
  expect((await round(url, answering(question), bearer('ada'))).result.content[0].text).toBe(
    JSON.stringify(ACCEPT),
  );
  expect((await round(url, answering(question), bearer('ada'))).error.message).toContain(
    'Invalid requestState',
  );
  expect(journal(JOURNAL, 'call confirm')).toHaveLength(1);

  expect((await call(bob, 'up_confirm', { who: 'bob' })).text).toContain(
    'needs a client that offers elicitation',
  );
  expect((await call(ada, 'up_roots')).isError).toBe(true);
  expect(journal(JOURNAL, 'capabilities')).toEqual([
    'capabilities elicitation,sampling,extensions',
  ]);

  // Beside another caller's call, running or just cancelled, a question could be that one's.
  const stop = new AbortController();
  const holds = call(bob, 'up_hold', {}, { signal: stop.signal }).catch(() => {});
  await expect.poll(() => journal(JOURNAL, 'call hold')).toHaveLength(1);
  expect((await call(ada, 'up_confirm', { who: 'ada' })).text).toContain('cannot tell which call');
  stop.abort();
  await holds;
  await expect.poll(() => journal(JOURNAL, 'notifications/cancelled')).toHaveLength(1);
  expect((await call(ada, 'up_confirm', { who: 'ada' })).text).toContain('cannot tell which call');
  expect(asked).toEqual([]);
});

it('passes on a form as it is, and cancels a parked call that nobody comes back for', async () => {
  const JOURNAL = join(await scratchFolder(), 'journal');
  const { client, url } = await front(
    { up: plain({ JOURNAL }) },
    { config: { limits: { questionSeconds: 0.2 } } },
  );
  await listed(client, 'up_confirm');
  // Pydantic writes an optional field so, which the specification does not allow in a form.
  const fields = { note: { anyOf: [{ type: 'string' }, { type: 'null' }], default: null } };
  const { result: question } = await round(url, { arguments: { who: 'x', fields } });
  expect(Object.values(question.inputRequests)[0].params.requestedSchema.properties).toEqual(
    fields,
  );
  await expect.poll(() => journal(JOURNAL, 'notifications/cancelled')).toHaveLength(1);
  expect(JSON.stringify(await round(url, answering(question)))).toContain('expired');
  expect(journal(JOURNAL, 'call confirm')).toHaveLength(1);
});
