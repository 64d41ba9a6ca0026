import { mkdirSync, realpathSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { answerTo } from '../../apps/gateway/test/raw-server.js';
import { scratchFolder } from '../support/environment.ts';
import { connectClient, run } from '../support/gateway.ts';
import { localServer } from '../support/local-server.ts';
import { alive, call, front, listed, plain, raw } from '../support/upstreams.ts';

const selfOf = async (client) => JSON.parse((await call(client, 'up_self')).text);

it.skipIf(process.platform === 'win32')(
  'asks each server, and logs none of its secrets',
  async () => {
    const remote = await localServer(({ method, body }, response) =>
      response.writeHead(method === 'POST' ? 200 : 405).end(body && answerTo(body)),
    );
    const args = [
      '--api-key',
      'first-secret',
      '-p',
      'secondsecret',
      'db://me:third%21secret@host/x',
    ];
    const env = { GITHUB_PAT: 'fourth_secret', HEADERS: '{"X-Id":"fifth-secret"}' };
    const { client, url, log } = await front({
      up: raw(args, { env }),
      remote: { url: remote.url },
      dead: plain({ DIE: 1 }),
    });
    await listed(client, 'up_self', 'remote_self');
    const check = async () => {
      const response = await fetch(new URL('/console/api/checks', url), {
        method: 'POST',
        headers: { 'content-type': 'application/json' },
        body: '{}',
      });
      const { parts } = await response.json();
      return Object.fromEntries(
        parts.map(({ name, state, checked, lastError }) => [
          name,
          { state, ...(checked?.findings[0] ?? lastError) },
        ]),
      );
    };
    expect(await check()).toMatchObject({ up: { ok: true }, remote: { ok: true } });

    const { pid } = await selfOf(client);
    process.kill(pid, 'SIGSTOP');
    onTestFinished(() => {
      if (alive(pid)) process.kill(pid, 'SIGKILL');
    });
    await remote.close();
    const found = await check();
    expect(found).toMatchObject({
      up: {
        state: 'down',

        message: expect.stringContaining('did not answer within 5 s'),
      },
      remote: { state: 'down', message: expect.stringContaining('cannot be reached') },
      dead: { state: 'down', fix: expect.stringContaining('mcpServers.dead') },
    });
    expect(found.dead.stderr.match(/fatal:/g)).toHaveLength(1);
    process.kill(pid, 'SIGCONT');
    expect((await check()).up).toMatchObject({ state: 'ready', ok: true });

    process.kill(pid, 'SIGKILL');
    await expect.poll(log).toMatch(/was ended by SIGKILL.*GITHUB_PAT/);
    expect(log() + found.up.stderr).not.toMatch(/(?:first|second|third|fourth|fifth).{0,3}secret/);
  },
);

it.runIf(process.platform === 'linux')(
  "starts a server of the user's own config in the home folder, and locks it",
  async () => {
    const home = realpathSync(await scratchFolder());
    const config = join(home, '.config/plugdeck/plugdeck.json');
    mkdirSync(join(config, '..'), { recursive: true });
    const up = raw(['~/notes', '--root=~/a', '~', 'a~/b', '~ada/c']);
    writeFileSync(config, JSON.stringify({ mcpServers: { up } }));
    const env = { HOME: home, XDG_CONFIG_HOME: join(home, '.config'), PLUGDECK_CONFIG: config };
    expect((await run(['lock'], { env })).stdout).toContain('up (5)');
    const client = await connectClient({ env });
    // Its definition holds 1.0, which the lockfile has as 1.
    await listed(client, 'up_weighted');
    expect(await selfOf(client)).toMatchObject({
      cwd: home,
      args: [`${home}/notes`, `--root=${home}/a`, home, 'a~/b', '~ada/c'],
    });
  },
);
