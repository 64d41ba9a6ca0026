import { hash } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { SignJWT, exportJWK, generateKeyPair } from 'jose';
import { adder } from '../harness/adders.ts';
import { httpClient, poolTo } from '../harness/clients.ts';
import { type Row, adding, median } from '../harness/measure.ts';
import { HTTP, startHttp } from '../harness/server.ts';

const KEY = `pdk_${'x'.repeat(43)}`;
const profiles = {
  team: {
    allow: ['add_*', 'calculate', 'plugin:db'],
    deny: ['fetch_*', 'db://*/secrets'],
    rateLimit: { calls: 1e9, seconds: 60 },
    admin: true,
  },
};

// The differences are smaller than a machine's drift, so all servers are under load at once.
const ROUNDS = process.env.BENCH_QUICK ? 4 : 12;
const CLIENTS = 32;
const CALLS = CLIENTS * 125;

/** With a credential, each round ends with a scrape of `/metrics`, which must show every call. */
async function contender(config: object, credential?: string) {
  const server = await startHttp(adder(HTTP, 20, config));
  const [pool, probe] = [poolTo(server.port), adding()];
  const headers = credential ? { authorization: `Bearer ${credential}` } : undefined;
  const send = await httpClient(pool, 'modern', headers);
  const samples: number[] = [];
  const client = async () => {
    for (let call = 0; call < CALLS / CLIENTS; call++) await probe(send);
  };
  async function scrape(calls: number) {
    const { body } = await pool.request({ path: '/metrics', method: 'GET', headers });
    if ((await body.text()).includes(`name="add_7",outcome="ok"} ${calls}\n`)) return;
    throw new Error(`The metrics do not show ${calls} calls.`);
  }
  return {
    async round() {
      const before = await server.usage();
      await Promise.all(Array.from({ length: CLIENTS }, client));
      if (credential) await scrape((samples.length + 1) * CALLS);
      samples.push(((await server.usage()).cpuUs - before.cpuUs) / CALLS);
    },
    /** µs per call. The first half of the rounds is warm-up. */
    cpu: () => median(samples.slice(ROUNDS / 2)),
    stop: () => pool.destroy().then(() => server.stop()),
  };
}

async function startProvider() {
  const { publicKey, privateKey } = await generateKeyPair('RS256');
  const keys = JSON.stringify({ keys: [await exportJWK(publicKey)] });
  const server = createServer((_, response) => response.end(keys)).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const issuer = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const token = await new SignJWT({ iss: issuer, aud: 'bench', sub: 'ada', scope: 'plugdeck:team' })
    .setProtectedHeader({ alg: 'RS256' })
    .setExpirationTime('1h')
    .sign(privateKey);
  return { server, token, oauth: { issuer, audience: 'bench', jwksUrl: issuer } };
}

/** What guarding and watching add to the CPU time of a `tools/call` over HTTP, in 2026-07-28. */
export default async function access(): Promise<Row[]> {
  const { server, token, oauth } = await startProvider();
  const keys = { ada: { sha256: hash('sha256', KEY), profile: 'team' } };
  const all = await Promise.all([
    contender({}),
    contender({ auth: { keys }, profiles }, KEY),
    contender({ auth: { oauth }, profiles }, token),
    contender({ log: { audit: false } }),
  ]);
  try {
    for (let done = 0; done < ROUNDS; done++) await Promise.all(all.map((one) => one.round()));
  } finally {
    await Promise.all(all.map((one) => one.stop()));
    server.close();
  }
  const [open, withKey, withToken, unaudited] = all;
  const row = (measure: string, ours: number, atMost?: number) => ({
    measure,
    unit: 'µs',
    ours,
    peer: { name: 'default settings', value: open.cpu(), atMost },
  });
  return [
    row('A key, a profile and metrics', withKey.cpu(), 1.25),
    row('An OAuth token, a profile and metrics', withToken.cpu()),
    row('No audit log', unaudited.cpu()),
  ];
}
