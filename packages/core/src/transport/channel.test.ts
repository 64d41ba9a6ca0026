import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import * as z from 'zod';
import { parseExactJson } from '../json/exact.ts';
import { Kernel } from '../kernel/kernel.ts';
import { loadPlugin } from '../kernel/plugins.ts';
import { listRoots } from '../plugin/questions.ts';
import { Binding } from '../protocol/binding.ts';
import { Connection } from './connection.ts';

const LEVELS = ['info', 'error'];
const META = 'io.modelcontextprotocol/';
const turn = () => new Promise(setImmediate);

/** A server whose one tool waits to be released, and then tells all that it knows of its caller. */
async function start() {
  const kernel = new Kernel({ name: 'test', version: '1' });
  const gates = new Map();
  const stopped = new Set();
  const execute = async ({ name }, call) => {
    call.onStop(() => gates.get(name).open || stopped.add(name));
    await gates.get(name).promise;
    const asked = call.can('roots') && (await call.ask({ [name]: listRoots() }));
    call.progress(1, 1, name);
    for (const level of LEVELS) call.log(level, name);
    return { name, caller: call.caller.id, root: asked && asked[name].roots[0].uri };
  };
  const parameters = z.object({ name: z.string() });
  const register = (deck) => deck.addTool({ name: 'tell', effect: 'read', parameters, execute });
  await loadPlugin(kernel, { plugin: { name: 'sample', register } });
  await turn();
  return { binding: new Binding(kernel), gates, stopped };
}

/** A client that makes one call, and answers any question with a root of its own. */
async function join(binding, name, { modern, id, level, roots }) {
  const heard = [];
  const capabilities = roots ? { roots: {} } : {};
  const answer = { roots: [{ uri: `file:///${name}` }] };
  const envelope = {
    [`${META}protocolVersion`]: '2026-07-28',
    [`${META}clientCapabilities`]: capabilities,
    [`${META}logLevel`]: level,
  };
  const params = {
    name: 'tell',
    arguments: { name },
    _meta: { progressToken: id, ...(modern && envelope) },
  };
  const hear = (message) => {
    const { requestState } = message?.result ?? {};
    if (message?.method === 'roots/list') send({ id: message.id, result: answer });
    else if (requestState) call({ requestState, inputResponses: { [name]: answer } });
    else if (message) heard.push(message);
    return true;
  };
  const connection = new Connection(binding, { caller: { id: `${name}'s` }, send: hear });
  const send = (message) =>
    connection.receive({ jsonrpc: '2.0', ...message }, { send: hear, end: hear });
  const call = (more) => send({ id, method: 'tools/call', params: { ...params, ...more } });
  if (!modern) {
    const hello = {
      protocolVersion: '2025-11-25',
      capabilities,
      clientInfo: { name, version: '1' },
    };
    send({ id: 'a', method: 'initialize', params: hello });
    send({ id: 'b', method: 'logging/setLevel', params: { level } });
    await turn();
    heard.length = 0;
  }
  const cancel = () => send({ method: 'notifications/cancelled', params: { requestId: id } });
  return { heard, call, cancel, leave: () => connection.close() };
}

const clients = fc.array(
  fc.record({
    modern: fc.constantFrom(true, true, false),
    // The last would be another request's id inside the channel, if clients' ids reached it.
    id: fc.constantFrom(0, 1, '1', parseExactJson('9007199254740993'), '0/1'),
    level: fc.constantFrom(...LEVELS),
    roots: fc.boolean(),
    fate: fc.constantFrom('finish', 'finish', 'cancel', 'leave'),
    when: fc.nat(),
  }),
  { minLength: 8, maxLength: 24 },
);

it('keeps apart many callers who all use the same ids', async () => {
  const property = fc.asyncProperty(clients, async (plans) => {
    const { binding, gates, stopped } = await start();
    const all = [];
    for (const [index, plan] of plans.entries()) {
      const name = `client${index}`;
      gates.set(name, Promise.withResolvers());
      all.push({ name, ...plan, ...(await join(binding, name, plan)) });
    }
    for (const client of all) client.call();
    await expect.poll(() => binding.kernel.running.size, { interval: 1 }).toBe(all.length);
    for (const client of all.toSorted((a, b) => a.when - b.when)) {
      const gate = gates.get(client.name);
      if (client.fate === 'finish') gate.open = true;
      else client[client.fate]();
      if (client.when % 2) await turn();
      if (gate.open) gate.resolve();
    }
    const finishing = all.filter(({ fate }) => fate === 'finish');
    const answered = () => finishing.every(({ heard }) => heard.some(({ method }) => !method));
    await expect.poll(answered, { interval: 1 }).toBe(true);
    await turn();
    for (const gate of gates.values()) gate.resolve();
    await turn();

    for (const { name, id, level, roots, fate, heard } of all) {
      const root = roots && `file:///${name}`;
      const expected = [
        { params: { progressToken: id, message: name } },
        ...LEVELS.slice(LEVELS.indexOf(level)).map((one) => ({
          params: { level: one, data: name },
        })),
        { id, result: { structuredContent: { name, caller: `${name}'s`, root } } },
      ];
      expect(heard).toMatchObject(fate === 'finish' ? expected : []);
      expect(stopped.has(name)).toBe(fate !== 'finish');
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 25 });
});
