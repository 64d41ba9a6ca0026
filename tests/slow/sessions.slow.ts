import { randomInt, randomUUID } from 'node:crypto';
import { chmod, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { ElicitRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import { describe, expect, it, onTestFinished } from 'vitest';
import { freePort, scratchFolder } from '../support/environment.ts';
import { fixture, serveGateway, textOf, withConfig } from '../support/gateway.ts';
import { nginx, startNginx } from '../support/nginx.ts';
import { redisServer, startRedis } from '../support/redis.ts';
import { SDK_CLIENTS } from '../support/sdk-clients.ts';
import { TEAM, bearer, keysFor, logged, said } from '../support/team.ts';
import { openSession } from '../support/wire.ts';

const pidOf = ({ child }) => String(child.pid);
const NOT_FOUND = 'Session not found. Initialize again.';

describe('a lone gateway', () => {
  it("goes on with SDK clients' sessions after a restart, and after a crash", async () => {
    const port = await freePort();
    let gateway = await serveGateway(TEAM, { port });
    const clients = await Promise.all(Object.values(SDK_CLIENTS).map((open) => open(gateway.url)));
    for (const signal of ['SIGTERM', 'SIGKILL']) {
      gateway.child.kill(signal);
      await gateway.stop();
      gateway = await serveGateway(TEAM, { port });
      for (const client of clients)
        expect(textOf(await client.callTool({ name: 'pid' }))).toBe(pidOf(gateway));
    }
  });

  it('keeps a session ended whose key or token was revoked, even if that comes back', async () => {
    const names = ['kept', 'live', 'stored', 'narrowed'];
    const profiles = { all: {}, few: { readOnly: true } };
    const keys = keysFor(Object.fromEntries(names.map((name) => [name, 'all'])));
    const flags = await withConfig({ auth: { keys }, profiles });
    const setKeys = (now) => writeFile(flags[1], JSON.stringify({ auth: { keys: now }, profiles }));
    const start = (token) => serveGateway([...TEAM, ...flags], { env: { PLUGDECK_TOKEN: token } });
    let gateway = await start('old-token');
    const open = (name) => openSession(gateway.url, bearer(name));
    const call = (headers) => said(gateway.url, 'pid', {}, headers);
    const [kept, live, stored, narrowed, token] = await Promise.all(
      [...names, 'old-token'].map(open),
    );
    await gateway.stop();

    gateway = await start('old-token');
    expect(await call(live)).toBe(pidOf(gateway));
    await setKeys({ kept: keys.kept, narrowed: keys.narrowed });
    await expect.poll(() => call(live)).toMatch(/wrong/);
    await gateway.stop();

    await setKeys({ ...keys, ...keysFor({ narrowed: 'few' }) });
    gateway = await start('new-token');
    for (const ended of [live, stored, narrowed, { ...token, ...bearer('new-token') }])
      expect(await call(ended)).toBe(NOT_FOUND);
    expect(await call({ ...kept, ...bearer('live') })).toBe(NOT_FOUND);
    expect(await call(kept)).toBe(pidOf(gateway));
  });

  it('serves from a home that cannot be written, and says so once', async () => {
    const home = await scratchFolder();
    // Root may write anywhere, but not below a file.
    await writeFile(join(home, 'plugdeck'), '');
    await chmod(home, 0o500);
    onTestFinished(() => chmod(home, 0o700));
    const gateway = await serveGateway(TEAM, { env: { XDG_DATA_HOME: home } });
    for (const session of [await openSession(gateway.url), await openSession(gateway.url)]) {
      expect(await said(gateway.url, 'pid', {}, session)).toBe(pidOf(gateway));
      expect((await fetch(gateway.url, { method: 'DELETE', headers: session })).status).toBe(200);
      expect(await said(gateway.url, 'pid', {}, session)).toBe(NOT_FOUND);
    }
    expect(await gateway.stop()).toBe(0);
    expect(gateway.log().match(/Sessions cannot be stored/g)).toHaveLength(1);
  });
});

it.runIf(nginx && redisServer)(
  'SDK 1 and SDK 2 clients lose no call in rolling restarts behind nginx, and run none twice',
  async () => {
    const redis = await startRedis();
    onTestFinished(() => redis.stop());
    const config = {
      redis: redis.url,
      auth: { keys: keysFor({ ada: 'all' }) },
      profiles: { all: {} },
    };
    const args = ['--plugins', fixture('marks-plugin.js'), ...(await withConfig(config))];
    const ports = [await freePort(), await freePort()];
    const replicas = await Promise.all(ports.map((port) => serveGateway(args, { port })));
    const url = await startNginx(ports);

    const [sent, wrong] = [[], []];
    let running = true;
    async function keepCalling(client) {
      while (running) {
        // Most are quick. Some outlast plain JSON, and some wait for the client's answer.
        const mark = randomUUID();
        const call = { mark, ms: randomInt(8) ? 0 : 600, ask: !randomInt(8) };
        const answer = await client
          .callTool({ name: 'mark', arguments: call })
          .then(textOf, String);
        sent.push(mark);
        if (answer !== mark) wrong.push(answer);
        await delay(randomInt(50));
      }
    }
    const loops = [];
    for (const [name, open] of Array(4).fill(Object.entries(SDK_CLIENTS)).flat()) {
      const client = await open(url, { capabilities: { elicitation: {} }, headers: bearer('ada') });
      client.setRequestHandler(
        name === 'SDK 1' ? ElicitRequestSchema : 'elicitation/create',
        ({ params }) =>
          delay(randomInt(300), { action: 'accept', content: { mark: params.message } }),
      );
      loops.push(...[1, 2, 3].map(() => keepCalling(client)));
    }
    const stop = () => ((running = false), Promise.all(loops));
    onTestFinished(stop);

    for (let round = 0; round < 4; round++) {
      const before = sent.length;
      await expect.poll(() => sent.length).toBeGreaterThan(before + 100);
      expect(await replicas[round].stop()).toBe(0);
      replicas.push(await serveGateway(args, { port: ports[round % 2] }));
    }
    await stop();
    await Promise.all(replicas.map((replica) => replica.stop()));
    expect(wrong).toEqual([]);
    const ran = replicas.map((replica) => logged(replica, 'marked').map(({ mark }) => mark));
    expect(new Set(ran.flat())).toEqual(new Set(sent));
    expect(ran.flat()).toHaveLength(sent.length);
    expect(ran.slice(0, 5).map((marks) => marks.length)).not.toContain(0);
    console.log({ calls: sent.length });
  },
);
