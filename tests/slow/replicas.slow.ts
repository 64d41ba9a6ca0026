import { execFile } from 'node:child_process';
import { setTimeout as delay } from 'node:timers/promises';
import { promisify } from 'node:util';
import { describe, expect, it, onTestFinished } from 'vitest';
import { FIXTURE, LIMITS, runConformance } from '../../scripts/conformance-suite.ts';
import { inRepository } from '../../scripts/launch.ts';
import { freePort, scratchFolder } from '../support/environment.ts';
import { fixture, serveGateway, withConfig } from '../support/gateway.ts';
import { nginx, startNginx } from '../support/nginx.ts';
import { redisServer, startRedis } from '../support/redis.ts';
import { TEAM, bearer, keysFor, logged, said } from '../support/team.ts';
import { openSession, post, request, toolCall } from '../support/wire.ts';

async function newRedis() {
  const redis = await startRedis();
  onTestFinished(() => redis.stop());
  return redis.url;
}

async function behindNginx(args, config = {}) {
  const all = [...args, '--no-auth', ...(await withConfig({ redis: await newRedis(), ...config }))];
  const ports = [await freePort(), await freePort()];
  const start = (port) => serveGateway(all, { port });
  return {
    ports,
    start,
    replicas: await Promise.all(ports.map(start)),
    url: await startNginx(ports),
  };
}

/** Calls `pid` from many clients. `stop` gives how often each answer came. */
function load(url, headers = {}) {
  const answers = new Map();
  let running = true;
  const client = async () => {
    while (running) {
      const answer = await said(url, 'pid', {}, headers).catch(String);
      answers.set(answer, (answers.get(answer) ?? 0) + 1);
      // Uneven load makes nginx open new connections, also while a replica stops.
      await delay(Math.random() * 50);
    }
  };
  const clients = Array.from({ length: 48 }, client);
  const stop = () => ((running = false), Promise.all(clients).then(() => answers));
  onTestFinished(stop);
  return { answers, stop };
}

describe.skipIf(!nginx || !redisServer)('two replicas behind round-robin nginx', () => {
  it('pass both conformance sets', async () => {
    const { url, replicas } = await behindNginx(['--plugins', FIXTURE], { limits: LIMITS });
    await runConformance('Two replicas', url);
    for (const replica of replicas) expect(logged(replica, 'call').length).toBeGreaterThan(10);
  });

  it('give up on a frozen owner, but not on a slow call', async () => {
    const { replicas } = await behindNginx(['--plugins', fixture('probe-plugin.js')]);
    const [owner, other] = replicas;
    const session = await openSession(owner.url);
    expect(await said(other.url, 'wait', { ms: 9000 }, session)).toBe('waited');
    const pid = Number(await said(other.url, 'pid', {}, session));
    process.kill(pid, 'SIGSTOP');
    onTestFinished(() => void process.kill(pid, 'SIGCONT'));
    const answers = [toolCall(1, 'pid'), request(2, 'ping')].map((one) =>
      post(other.url, one, session),
    );
    expect((await Promise.all(answers)).map(({ status }) => status)).toEqual([502, 200]);

    // When it wakes, it lets go of the session that has moved, and has since been deleted.
    await fetch(other.url, { method: 'DELETE', headers: session });
    process.kill(pid, 'SIGCONT');
    await expect.poll(() => said(owner.url, 'pid', {}, session)).toMatch(/not found/);
  });

  it('hold a shared rate limit exactly', async () => {
    const profiles = { limited: { rateLimit: { calls: 500, seconds: 600 } } };
    const { url } = await behindNginx([...TEAM, '--profile', 'limited'], { profiles });
    const { answers, stop } = load(url);
    await expect.poll(() => [...answers.keys()].join()).toMatch(/rate limit/);
    const served = [...(await stop())].filter(([answer]) => /^\d+$/.test(answer));
    expect(served).toHaveLength(2);
    expect(served[0][1] + served[1][1]).toBe(500);
  });

  it('lose no call in rolling restarts under load, and run none twice', async () => {
    const { url, ports, replicas, start } = await behindNginx(TEAM);
    const { answers, stop } = load(url);
    for (let round = 0; round < 4; round++) {
      const old = replicas[round];
      await expect.poll(() => answers.get(String(old.child.pid))).toBeGreaterThan(50);
      // One 2025 call comes straight from nginx, and one by way of the other replica.
      const session = await openSession(old.url);
      const running = [url, replicas[round + 1].url].map((to) =>
        said(to, 'wait', { ms: 1500 }, session),
      );
      await expect.poll(() => logged(old, 'waiting')).toHaveLength(2);
      expect(await old.stop()).toBe(0);
      expect(await Promise.all(running)).toEqual(['waited', 'waited']);
      replicas.push(await start(ports[round % 2]));
    }
    await stop();
    await Promise.all(replicas.map((replica) => replica.stop()));
    const ran = replicas.map((replica) => [
      String(replica.child.pid),
      logged(replica, 'call').filter(({ name }) => name === 'pid').length,
    ]);
    expect(answers).toEqual(new Map(ran.filter(([, count]) => count > 0)));
  });

  it('run under PM2, and restart there one at a time without a loss', async () => {
    const [home, ports] = [await scratchFolder(), [await freePort(), await freePort()]];
    const [, config] = await withConfig({
      redis: await newRedis(),
      plugins: { [fixture('team-plugin.js')]: {} },
      auth: { keys: keysFor({ ada: 'user' }) },
      profiles: { user: {} },
    });
    const env = {
      ...process.env,
      PM2_HOME: home,
      // These keep PM2 from calling home.
      PM2_DISABLE_VERSION_CHECK: 'true',
      PM2_DISCRETE_MODE: 'true',
      PM2_NO_INTERACTION: 'true',
      PLUGDECK_CONFIG: config,
      PLUGDECK_PORTS: ports.join(),
    };
    const pm2 = (...args) =>
      promisify(execFile)('npx', ['--yes', '--ignore-scripts', 'pm2@7.0.4', ...args], {
        env,
        cwd: home,
      });
    onTestFinished(() => pm2('kill'));
    await pm2('start', inRepository('deploy/pm2.config.cjs'));
    const ready = (port) =>
      expect.poll(async () => (await fetch(`http://127.0.0.1:${port}/ready`)).ok).toBe(true);
    for (const port of ports) await ready(port);

    const { answers, stop } = load(await startNginx(ports), bearer('ada'));
    await expect.poll(() => answers.size).toBe(2);
    for (const [index, port] of ports.entries()) {
      await pm2('restart', `plugdeck-${index + 1}`);
      await ready(port);
    }
    await expect.poll(() => answers.size).toBeGreaterThanOrEqual(4);
    expect([...(await stop()).keys()].join(' ')).toMatch(/^\d+ \d+ \d+ \d+$/);
  });
});
