import { SignJWT, exportJWK, generateKeyPair } from 'jose';
import { localServer } from './local-server.ts';

/** The audience of the tokens that `startIssuer` signs. */
export const AUDIENCE = 'https://mcp.example.com/mcp';

/** A local server with an issuer's metadata and keys, and a way to sign any token as it. */
export async function startIssuer(path = '') {
  const state = { keys: [], down: false };
  let current;
  const server = await localServer(({ url }, response) => {
    const body = {
      [`${path}/.well-known/openid-configuration`]: { issuer, jwks_uri: `${server.url}/keys` },
      '/keys': { keys: state.keys },
    }[url.pathname];
    response
      .writeHead(state.down ? 500 : body ? 200 : 404)
      .end(state.down ? '' : JSON.stringify(body));
  });
  const issuer = server.url + path;
  /** Signs with a new key from now on, and publishes only that. */
  async function rotate() {
    const { publicKey, privateKey } = await generateKeyPair('ES256');
    current = { privateKey, kid: crypto.randomUUID() };
    state.keys = [{ ...(await exportJWK(publicKey)), kid: current.kid }];
  }
  await rotate();
  const sign = (claims = {}, key = current.privateKey) =>
    new SignJWT({ iss: issuer, aud: AUDIENCE, sub: 'ada', exp: Date.now() / 1000 + 600, ...claims })
      .setProtectedHeader({ alg: 'ES256', kid: current.kid })
      .sign(key);
  return { ...server, oauth: { issuer, audience: AUDIENCE }, state, rotate, sign };
}
