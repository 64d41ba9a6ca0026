import { SignJWT, UnsecuredJWT, generateKeyPair } from 'jose';
import { expect, it, onTestFinished, vi } from 'vitest';
import { startIssuer } from '../../../../tests/support/issuer.ts';
import { createVerifier } from './tokens.ts';

async function setUp(settings = (issuer) => issuer.oauth) {
  const issuer = await startIssuer('/realms/team');
  onTestFinished(issuer.close);
  const log = { error: vi.fn() };
  return { issuer, log, verify: createVerifier(settings(issuer), log) };
}

it('accepts only what the issuer signed for this audience', async () => {
  const { issuer, verify } = await setUp();
  const check = async (claims, key) => verify(await issuer.sign(claims, key));
  expect(await check({ aud: ['other', issuer.oauth.audience] })).toMatchObject({ subject: 'ada' });
  expect(await check({ sub: undefined, client_id: 'ci' })).toMatchObject({ subject: 'ci' });
  expect(await check({ aud: 'other' })).toMatch(/another audience/);
  expect(await check({ iss: 'https://example.com' })).toMatch(/another issuer/);
  expect(await check({ exp: 1 })).toMatch(/expired/);
  expect(await check({ exp: undefined })).toMatch(/no valid exp/);
  expect(await check({ nbf: Date.now() / 1000 + 300 })).toMatch(/no valid nbf/);
  expect(await check({ sub: undefined })).toMatch(/no valid sub/);
  expect(await check({ cnf: { jkt: 'x' } })).toMatch(/bound to a key/);
  expect(await check({}, (await generateKeyPair('ES256')).privateKey)).toMatch(/wrong/);

  const claims = { iss: issuer.oauth.issuer, aud: issuer.oauth.audience, sub: 'ada', exp: 2 ** 32 };
  const byPublicKey = new SignJWT(claims)
    .setProtectedHeader({ alg: 'HS256' })
    .sign(Buffer.from(JSON.stringify(issuer.state.keys[0])));
  for (const token of [new UnsecuredJWT(claims).encode(), await byPublicKey, 'a.b.c', '.']) {
    expect(await verify(token)).toMatch(/wrong/);
  }
});

it('follows a rotation of the keys', async () => {
  const { issuer, verify } = await setUp();
  const old = await issuer.sign();
  expect(await verify(old)).toMatchObject({ subject: 'ada' });
  await issuer.rotate();
  const fresh = await issuer.sign();
  await expect.poll(() => verify(fresh)).toMatchObject({ subject: 'ada' });
  expect(await verify(old)).toMatch(/wrong/);
});

it('answers 503 while the issuer is down, and recovers', async () => {
  const { issuer, verify } = await setUp();
  const token = await issuer.sign();
  issuer.state.down = true;
  await expect(verify(token)).rejects.toMatchObject({ status: 503 });
  issuer.state.down = false;
  await expect.poll(() => verify(token)).toMatchObject({ subject: 'ada' });
});

it('logs how the issuer spells its own name', async () => {
  const { issuer, verify, log } = await setUp(({ oauth }) => ({
    ...oauth,
    issuer: `${oauth.issuer}/`,
  }));
  await expect(verify(await issuer.sign())).rejects.toMatchObject({ status: 503 });
  expect(log.error.mock.calls[0][0]).toContain(`It calls itself ${issuer.oauth.issuer}. `);
});
