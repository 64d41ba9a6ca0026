import { spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { statSync } from 'node:fs';
import { expect, it, onTestFinished } from 'vitest';
import { olderOverHttp } from '../../apps/gateway/test/older-server.js';
import { scratchFolder } from '../support/environment.ts';
import { CLI, cleanEnv } from '../support/gateway.ts';
import { localServer } from '../support/local-server.ts';
import { call, front, listed } from '../support/upstreams.ts';

/** An MCP server that is its own OAuth provider, and whose refresh tokens work once. */
async function guardedServer() {
  const mcp = olderOverHttp('guarded');
  const state = { issued: 0, access: undefined, refresh: undefined, challenge: undefined };
  const server = await localServer((request, response) => {
    const { origin, pathname, searchParams: query } = request.url;
    const json = (body, status = 200) =>
      response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
    if (pathname === '/about')
      return json({ resource: `${origin}/mcp`, authorization_servers: [origin] });
    if (pathname === '/.well-known/oauth-authorization-server') {
      return json({
        issuer: origin,
        authorization_endpoint: `${origin}/authorize`,
        token_endpoint: `${origin}/token`,
        registration_endpoint: `${origin}/register`,
        response_types_supported: ['code'],
        code_challenge_methods_supported: ['S256'],
      });
    }
    if (pathname === '/register')
      return json({ ...JSON.parse(request.body), client_id: 'registered' }, 201);
    if (pathname === '/authorize') {
      state.challenge = query.get('code_challenge');
      return response
        .writeHead(302, {
          location: `${query.get('redirect_uri')}?code=code&state=${query.get('state')}`,
        })
        .end();
    }
    if (pathname === '/token') {
      const form = new URLSearchParams(request.body);
      const proof = createHash('sha256')
        .update(form.get('code_verifier') ?? '')
        .digest('base64url');
      if (proof !== state.challenge && form.get('refresh_token') !== state.refresh)
        return json({ error: 'invalid_grant' }, 400);
      [state.access, state.refresh] = [`access-${++state.issued}`, `refresh-${state.issued}`];
      return json({
        access_token: state.access,
        refresh_token: state.refresh,
        token_type: 'Bearer',
      });
    }
    if (request.headers.authorization === `Bearer ${state.access}`) return mcp(request, response);
    return response
      .writeHead(401, { 'www-authenticate': `Bearer resource_metadata="${origin}/about"` })
      .end();
  });
  onTestFinished(server.close);
  return { url: `${server.url}/mcp`, state };
}

it('signs in, keeps the tokens for the user alone, and refreshes them once', async () => {
  const { url, state } = await guardedServer();
  const home = await scratchFolder();
  const env = { HOME: home, APPDATA: home };
  const { client, flags, log } = await front({ wiki: { url } }, { env });
  await expect.poll(log).toContain('needs a sign-in. Run: plugdeck login wiki');

  const login = spawn(process.execPath, [CLI, 'login', 'wiki', ...flags.slice(0, 2)], {
    env: cleanEnv(env),
  });
  onTestFinished(() => void login.kill());
  let output = '';
  for (const stream of [login.stdout, login.stderr]) stream.on('data', (text) => (output += text));
  const closed = once(login, 'close');
  await expect.poll(() => output).toMatch(/http:\S+\n/);
  const page = new URL(/http:\S+/.exec(output)[0]);
  expect(
    (await fetch(`${page.searchParams.get('redirect_uri')}?code=other&state=wrong`)).status,
  ).toBe(404);
  expect((await fetch(page)).status).toBe(200);
  expect(await closed).toEqual([0, null]);
  const { mode } = statSync(/delete (.+)/.exec(output)[1]);
  expect(process.platform === 'win32' || (mode & 0o777) === 0o600).toBe(true);

  await listed(client, 'wiki_add');
  state.access = 'expired';
  const sums = await Promise.all([1, 2, 3].map((a) => call(client, 'wiki_add', { a, b: 1 })));
  expect(sums.map(({ text }) => text)).toEqual(['2', '3', '4']);
  expect(state.issued).toBe(2);

  state.access = state.refresh = 'revoked';
  expect((await call(client, 'wiki_add', { a: 1, b: 1 })).text).toContain(
    'Nothing was run. Run: plugdeck login wiki',
  );
  expect(log() + output).not.toMatch(/(?:access|refresh)-\d/);
});
