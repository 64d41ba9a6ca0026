import { hash } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { SignJWT, exportJWK, generateKeyPair } from 'jose';
import { adder } from '../harness/adders.js';
import { httpClient, poolTo } from '../harness/clients.js';
import { type Row, adding, cpuPerRequest } from '../harness/measure.js';
import { HTTP, startHttp } from '../harness/server.js';

const KEY = `pdk_${'x'.repeat(43)}`;
const profiles = {
  team: {
    allow: ['add_*', 'calculate', 'plugin:db'],
    deny: ['fetch_*', 'db://*/secrets'],
    rateLimit: { calls: 1e9, seconds: 60 },
    admin: true,
  },
};

/** With a credential, `/metrics` is scraped each second, and must have counted every call. */
async function cpuPerCall(config: object, credential?: string) {
  const server = await startHttp(adder(HTTP, 20, config));
  const [pool, probe] = [poolTo(server.port), adding()];
  const headers = credential ? { authorization: `Bearer ${credential}` } : undefined;
  const scrape = async () =>
    (await pool.request({ path: '/metrics', method: 'GET', headers })).body.text();
  const scraper = credential && setInterval(() => void scrape(), 1000);
  try {
    const send = await httpClient(pool, 'modern', headers);
    let calls = 0;
    const cpu = await cpuPerRequest(server, () => (calls++, probe(send)));
    if ((await scrape()).includes(`name="add_7",outcome="ok"} ${calls}\n`)) return cpu;
    throw new Error(`The metrics do not show ${calls} calls.`);
  } finally {
    clearInterval(scraper);
    await pool.close();
    await server.stop();
  }
}

async function withToken() {
  const { publicKey, privateKey } = await generateKeyPair('RS256');
  const keys = JSON.stringify({ keys: [await exportJWK(publicKey)] });
  const provider = createServer((_, response) => response.end(keys)).listen(0, '127.0.0.1');
  await once(provider, 'listening');
  const issuer = `http://127.0.0.1:${(provider.address() as AddressInfo).port}`;
  const token = await new SignJWT({ iss: issuer, aud: 'bench', sub: 'ada', scope: 'plugdeck:team' })
    .setProtectedHeader({ alg: 'RS256' })
    .setExpirationTime('1h')
    .sign(privateKey);
  const oauth = { issuer, audience: 'bench', jwksUrl: issuer };
  return cpuPerCall({ auth: { oauth }, profiles }, token).finally(() => provider.close());
}

/** What guarding and watching add to the CPU time of a `tools/call` over HTTP, in 2026-07-28. */
export default async function access(): Promise<Row[]> {
  const keys = { ada: { sha256: hash('sha256', KEY), profile: 'team' } };
  const open = await cpuPerCall({});
  const row = (measure: string, ours: number, atMost?: number) => ({
    measure,
    unit: 'µs',
    ours,
    peer: { name: 'default settings', value: open, atMost },
  });
  return [
    row('A key, a profile and metrics', await cpuPerCall({ auth: { keys }, profiles }, KEY), 1.25),
    row('An OAuth token, a profile and metrics', await withToken()),
    row('No audit log', await cpuPerCall({ log: { audit: false } })),
  ];
}
