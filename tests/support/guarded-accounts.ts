import { hash, randomUUID } from 'node:crypto';
import { onTestFinished } from 'vitest';
import { accountServer } from './account-server.ts';
import { localServer } from './local-server.ts';
import { bearer } from './team.ts';

/**
 * An `accountServer` that is its own OAuth provider. A refresh token works once, and a second use is
 * counted. Its `write` tool needs the scope of that name.
 */
export async function guardedAccounts() {
  const [codes, access, refresh] = [new Map(), new Map(), new Map()];
  const counts = { refreshes: 0, reused: 0 };
  const accounts = accountServer(({ headers }, response, { params }) => {
    const grant = access.get(headers.authorization?.slice(7));
    const refuse = (status, why) => response.writeHead(status, { 'www-authenticate': why }).end();
    if (!grant) return refuse(401, 'Bearer scope="read"');
    if (params?.name !== 'write' || grant.scope.includes('write')) return grant.account;
    return refuse(403, 'Bearer error="insufficient_scope", scope="write"');
  });

  function grantFor(form, { authorization }) {
    const [code, token] = [codes.get(form.get('code')), refresh.get(form.get('refresh_token'))];
    if (code?.challenge === hash('sha256', form.get('code_verifier') ?? '', 'base64url'))
      return code;
    if (authorization === `Basic ${btoa('robot:its-secret')}`)
      return { account: 'robot', scope: form.get('scope') };
    if (token) counts[token.spent ? 'reused' : 'refreshes']++;
    if (!token || token.spent) return undefined;
    token.spent = true;
    return token;
  }

  const server = await localServer((request, response) => {
    const { origin, pathname } = request.url;
    const json = (body, status = 200) => response.writeHead(status).end(JSON.stringify(body));
    if (pathname === '/mcp') return accounts.handle(request, response);
    if (pathname === '/register') return json({ ...JSON.parse(request.body), client_id: 'c' }, 201);
    if (pathname.includes('protected-resource'))
      return json({ resource: `${origin}/mcp`, authorization_servers: [origin] });
    if (pathname !== '/token') {
      return json({
        issuer: origin,
        authorization_endpoint: `${origin}/authorize`,
        token_endpoint: `${origin}/token`,
        registration_endpoint: `${origin}/register`,
        response_types_supported: ['code'],
        code_challenge_methods_supported: ['S256'],
        authorization_response_iss_parameter_supported: true,
      });
    }
    const form = new URLSearchParams(request.body);
    const grant = form.get('resource') === `${origin}/mcp` && grantFor(form, request.headers);
    if (!grant) return json({ error: 'invalid_grant' }, 400);
    const [access_token, refresh_token] = [`access-${randomUUID()}`, `refresh-${randomUUID()}`];
    access.set(access_token, grant);
    refresh.set(refresh_token, { account: grant.account, scope: grant.scope });
    return json({ access_token, refresh_token, token_type: 'Bearer' });
  });
  onTestFinished(server.close);

  return {
    url: `${server.url}/mcp`,
    counts,
    crossed: accounts.crossed,
    /** The provider's answer, once `account` has agreed on this page. */
    agree(page, account) {
      const [query, code] = [new URL(page).searchParams, randomUUID()];
      codes.set(code, {
        account,
        scope: query.get('scope'),
        challenge: query.get('code_challenge'),
      });
      return { code, state: query.get('state'), iss: server.url };
    },
    expireAll: () => access.clear(),
    revoke(account) {
      for (const tokens of [access, refresh])
        for (const [token, grant] of tokens) if (grant.account === account) tokens.delete(token);
    },
  };
}

/** What the console's page does for a step of a sign-in. It gives the answer, or the error's text. */
export async function connectionStep(gateway, key, step, query = { server: 'wiki' }) {
  const url = new URL(
    `/console/api/connections/${step}?${new URLSearchParams(query)}`,
    gateway.url,
  );
  const answer = await (await fetch(url, { method: 'POST', headers: bearer(key) })).json();
  return answer.error?.message ?? answer;
}
