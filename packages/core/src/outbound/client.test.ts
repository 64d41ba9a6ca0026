import { brotliCompressSync, deflateSync, gzipSync, zstdCompressSync } from 'node:zlib';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import * as z from 'zod';
import { freePort } from '../../../../tests/support/environment.ts';
import { localServer } from '../../../../tests/support/local-server.ts';
import { HttpClient } from './client.ts';

function client(options = {}) {
  const http = new HttpClient({ service: 'Acme', env: {}, ...options });
  onTestFinished(() => http.close());
  return http;
}

async function serve(handle) {
  const server = await localServer(handle);
  onTestFinished(server.close);
  return server;
}

const failure = (promise) =>
  promise.then(
    () => expect.unreachable(),
    (error) => error,
  );
const redirectTo =
  (location, status = 302) =>
  (_, response) =>
    response.writeHead(status, { location }).end();

describe('answers', () => {
  test('sends a query and JSON, and parses the answer', async () => {
    const server = await serve((request, response) => response.end(`\uFEFF${request.body}`));
    const options = { query: { q: 'a&b=北', no: undefined }, json: { n: 1 } };
    expect(await client().json(server.url, z.object({ n: z.number() }), options)).toEqual({ n: 1 });
    expect(server.requests[0].method).toBe('POST');
    expect([...server.requests[0].url.searchParams]).toEqual([['q', 'a&b=北']]);
  });

  test.each([
    ['{"n":1}Unexpected error', 'Acme sent an answer that is cut off or is not JSON.'],
    ['{"n":"1"}', 'Acme sent an answer that has an unexpected form at n.'],
  ])('refuses the body %s', async (body, message) => {
    const server = await serve((_, response) => response.end(body));
    await expect(client().json(server.url, z.object({ n: z.number() }))).rejects.toThrow(message);
  });

  test.each(['identity', 'gzip'])(
    'sends any method and bytes, and reads a long %s answer',
    async (encoding) => {
      const server = await serve(({ body }, response) => {
        const text = body.repeat(1_000_000);
        response.writeHead(200, { 'content-encoding': encoding });
        response.end(encoding === 'gzip' ? gzipSync(text) : text);
      });
      const reply = await client().request(server.url, {
        method: 'QUERY',
        body: Buffer.from('abc'),
      });
      expect(reply.text()).toBe('abc'.repeat(1_000_000));
      expect(server.requests[0].method).toBe('QUERY');
    },
  );

  test('limits the size after decompression', async () => {
    const packed = gzipSync(Buffer.alloc(2_000_000));
    const server = await serve((_, response) =>
      response.writeHead(200, { 'content-encoding': 'gzip' }).end(packed),
    );
    expect((await client().request(server.url)).bytes).toHaveLength(2_000_000);
    expect(await failure(client().request(server.url, { maxBytes: 1e6 }))).toMatchObject({
      reason: 'size',
    });
  });

  test.each([
    ['gzip', gzipSync],
    ['X-Gzip', gzipSync],
    ['br', brotliCompressSync],
    ['deflate', deflateSync],
    ['zstd', zstdCompressSync],
    ['gzip, br', (text) => brotliCompressSync(gzipSync(text))],
  ])('gives a %s body whole or not at all', async (encoding, compress) => {
    const text = Array.from({ length: 3000 }, (_, n) => `line ${n * n}`).join('\n');
    const packed = compress(text);
    const server = await serve(({ url }, response) =>
      response
        .writeHead(200, { 'content-encoding': encoding })
        .end(packed.subarray(0, Number(url.searchParams.get('bytes')))),
    );
    const http = client({ retries: 0 });
    const get = (bytes) => http.request(server.url, { query: { bytes } });
    expect((await get(packed.length)).text()).toBe(text);
    for (const bytes of [1, packed.length >> 1, packed.length - 1]) {
      await expect(get(bytes)).rejects.toThrow('compressed answer is cut off or damaged');
    }
  });

  test('refuses a part that it did not ask for', async () => {
    const server = await serve(({ url }, response) =>
      response.writeHead(206, { 'content-range': `bytes 0-3${url.pathname}` }).end('half'),
    );
    await expect(client().request(`${server.url}/8`)).rejects.toThrow('only a part');
    expect((await client().request(`${server.url}/4`)).text()).toBe('half');
    const headers = { Range: 'bytes=0-3' };
    expect((await client().request(`${server.url}/8`, { headers })).text()).toBe('half');
  });

  test('stops a body that never ends at the deadline', async () => {
    const server = await serve((_, response) => response.write('a'));
    const error = await failure(client().request(server.url, { timeoutMs: 100 }));
    expect(error.message).toBe('Acme did not finish answering within 0.1 s.');
  });

  test("cancels with the caller's reason", async () => {
    const controller = new AbortController();
    const server = await serve(() => controller.abort('enough'));
    expect(await failure(client().request(server.url, controller))).toBe('enough');
  });

  test('reads events split anywhere, and hangs up when the reader leaves', async () => {
    const closed = vi.fn();
    const server = await serve(async (_, response) => {
      response.writeHead(200, { 'content-type': 'text/event-stream' }).on('close', closed);
      for (const byte of Buffer.from('event: ping\n\ndata: 北京\r\n\r\ndata: b\n\n')) {
        await new Promise((resolve) => response.write(Buffer.of(byte), resolve));
      }
    });
    const seen = [];
    for await (const { data } of client().events(server.url)) if (seen.push(data) === 2) break;
    expect(seen).toEqual(['北京', 'b']);
    await expect.poll(() => closed.mock.calls).not.toHaveLength(0);
  });

  test('does not take a web page for an empty stream', async () => {
    const server = await serve((_, response) => response.end('<html>'));
    await expect(client().events(server.url).next()).rejects.toThrow('event stream');
  });
});

describe('retries', () => {
  test.each([
    [503, {}, {}, 3],
    [429, { 'retry-after': '0' }, {}, 3],
    [429, {}, {}, 1],
    [429, { 'retry-after': '3600' }, {}, 1],
    [503, { 'retry-after': 'Fri, 01 Jan 2100 00:00:00 GMT' }, {}, 1],
    [400, {}, {}, 1],
    [503, {}, { json: {} }, 1],
    [503, { 'retry-after': '0' }, { json: {}, idempotent: true }, 3],
  ])('%i with %j to %j is sent %i times', async (status, headers, options, times) => {
    const server = await serve((_, response) => response.writeHead(status, headers).end());
    expect((await failure(client().request(server.url, options))).reply.status).toBe(status);
    expect(server.requests).toHaveLength(times);
  });

  test('asks again after a cut body', async () => {
    const server = await serve((_, response) => {
      if (server.requests.length > 1) response.end('whole');
      else response.write('half', () => response.destroy());
    });
    expect((await client().request(server.url)).text()).toBe('whole');
  });
});

describe('keys', () => {
  test('reach no error', async () => {
    const server = await serve((_, response) => response.writeHead(401).end('bad key s3cret'));
    const http = client({ secrets: ['s3cret'], retries: 0 });
    const closed = await freePort();
    const errors = await Promise.all([
      failure(http.request(`${server.url}/?key=s3cret`)),
      failure(http.request(`http://me:s3cret@127.0.0.1:${closed}/?key=s3cret`)),
      failure(http.request(server.url, { headers: { key: 's3cret\nx' } })),
      failure(http.request('s3cret')),
    ]);
    expect(errors.map((error) => error.reason)).toEqual([
      'status',
      'network',
      'request',
      'request',
    ]);
    expect(errors.join()).not.toContain('s3cret');
    expect(errors[0].reply.text()).toBe('bad key [redacted]');
    expect(errors[1].message).toBe('The request to Acme failed: the connection was refused.');
  });

  test('stay with their origin, in a header, a body or a query', async () => {
    const other = await serve((_, response) => response.end());
    const server = await serve((request, response) =>
      redirectTo(other.url + request.url.search, 307)(request, response),
    );
    const http = client({ secrets: ['s3cret'] });
    const reply = await http.request(server.url, { headers: { 'X-Key': 's3cret', Accept: 'a/b' } });
    expect(reply.url.origin).toBe(other.url);
    await expect(http.request(server.url, { json: { a: 1 } })).rejects.toThrow('may not receive');
    await expect(http.request(`${server.url}?key=s3cret`)).rejects.toThrow('may not receive');
    expect(other.requests).toHaveLength(1);
    expect(other.requests[0].headers.accept).toBe('a/b');
    expect(other.requests[0].headers).not.toHaveProperty('x-key');
  });
});

describe('redirects', () => {
  test('keep their cookies for one request, each with its own host', async () => {
    const other = await serve((_, response) => response.end());
    const server = await serve(({ headers }, response) =>
      headers.cookie
        ? response.writeHead(302, { location: other.url.replace('127.0.0.1', 'localhost') }).end()
        : response
            .writeHead(302, {
              location: '/',
              'content-encoding': 'gzip',
              'set-cookie': ['a=1', 'b=2; Path=/else', 'c=3; Domain=localhost', 'd=4'],
            })
            .end(),
    );
    const http = client();
    await http.request(server.url);
    await http.request(server.url);
    const cookies = ({ requests }) => requests.map(({ headers }) => headers.cookie);
    expect(cookies(server)).toEqual([undefined, 'a=1; d=4', undefined, 'a=1; d=4']);
    expect(cookies(other)).toEqual([undefined, undefined]);
  });

  test('can be refused, checked one by one, and do not loop', async () => {
    const server = await serve(redirectTo('/next'));
    await expect(client().request(server.url, { redirect: false })).rejects.toThrow('not followed');
    const redirect = (to) => Promise.reject(new Error(`not ${to.pathname}`));
    await expect(client().request(server.url, { redirect })).rejects.toThrow('not /next');
    await expect(client().request(server.url, { json: {} })).rejects.toThrow('moved to');
    expect(server.requests).toHaveLength(3);
    await expect(client().request(server.url)).rejects.toThrow('more than 10 times');
  });
});

describe('publicOnly', () => {
  test.each(['127.0.0.1', 'localhost', '2130706433', '[::ffff:127.0.0.1]'])(
    'refuses %s, also after a redirect',
    async (host) => {
      const inner = await serve((_, response) => response.end());
      const target = inner.url.replace('127.0.0.1', host);
      const outer = await serve(redirectTo(target));
      const http = client({ publicOnly: true, allowHosts: [new URL(outer.url).host] });
      expect(await failure(http.request(target))).toMatchObject({ reason: 'address' });
      expect(await failure(http.request(outer.url))).toMatchObject({ reason: 'address' });
      expect([outer.requests.length, inner.requests.length]).toEqual([1, 0]);
    },
  );

  test('reaches a name in allowHosts', async () => {
    const server = await serve((_, response) => response.end('hi'));
    const http = client({ publicOnly: true, allowHosts: ['LocalHost'] });
    expect((await http.request(server.url.replace('127.0.0.1', 'localhost'))).text()).toBe('hi');
  });
});

describe('behind a proxy', () => {
  test('requests go through it, except to loopback, and address rules still hold', async () => {
    const proxy = await serve((request, response) => response.end(`via ${request.url.host}`));
    const local = await serve((_, response) => response.end('direct'));
    const env = { HTTP_PROXY: new URL(proxy.url).host };
    const http = client({ env, publicOnly: true, allowHosts: ['wiki.test', '127.0.0.1'] });
    expect((await http.request('http://wiki.test/')).text()).toBe('via wiki.test');
    expect((await http.request(local.url)).text()).toBe('direct');
    for (const url of ['http://127.0.0.2/', 'http://app.localhost/']) {
      expect(await failure(http.request(url))).toMatchObject({ reason: 'address' });
    }
    expect(proxy.requests).toHaveLength(1);
  });
});
