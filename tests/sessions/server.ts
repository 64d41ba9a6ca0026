import { onTestFinished } from 'vitest';
import * as z from 'zod';
import { createServer, elicit } from '../../packages/core/src/index.ts';
import { freePort } from '../support/environment.ts';
import { initialize, post } from '../support/wire.ts';

/** A server in this process that can be restarted on its port. `hold` runs until `release()`. */
export async function restartable(limits = {}, options = {}) {
  const [name, port] = [crypto.randomUUID(), await freePort()];
  const world = { name, url: `http://127.0.0.1:${port}/mcp`, runs: 0, watched: new Map() };
  let serving;
  world.start = async () => {
    const server = createServer({ name, version: '1', limits, log: { level: 'error' } });
    const tool = (toolName, execute) =>
      server.addTool({ name: toolName, parameters: z.looseObject({}), execute });
    tool('can', (_, call) => String(call.can('elicitation')));
    tool('logs', (_, call) => (call.log('info', 'quiet'), call.log('error', 'loud'), 'logged'));
    tool('ask', async (_, call) => (await call.ask({ sure: elicit('Sure?', z.object({})) })).sure);
    tool('hold', async ({ size = 4, ask }, call) => {
      world.runs++;
      call.progress(1);
      await new Promise((resolve) => (world.release = resolve));
      call.progress(2);
      return ask ? call.ask({ sure: elicit('Sure?', z.object({})) }) : 'x'.repeat(size);
    });
    server.addResource({
      name: 'thing',
      uriTemplate: 'test://{name}',
      load: () => 'thing',
      watch: (uri, changed) => (world.watched.set(uri, changed), () => world.watched.delete(uri)),
    });
    serving = await server.start({ http: true, port, ...options });
  };
  world.stop = () => serving.close();
  world.restart = () => world.stop().then(world.start);
  world.open = async (revision, capabilities, headers = {}) => {
    const response = await post(world.url, initialize(revision, capabilities), headers);
    await response.text();
    // A connection that is kept would be dead after a restart.
    const id = response.headers.get('mcp-session-id');
    return { ...headers, 'mcp-session-id': id, connection: 'close' };
  };
  onTestFinished(world.stop);
  await world.start();
  return world;
}
