import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { connect } from '@plugdeck/core/testing';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { localServer } from '../../../tests/support/local-server.ts';
import openapi from './index.ts';

const KEY = 'key-1234567890';
const JSON_TYPE = { 'content-type': 'application/json' };
const LONG = JSON.stringify({
  rows: Array.from({ length: 9000 }, (_, at) => `row ${at}`),
  meta: { next_cursor: 'c2' },
});

const bodyOf = (schema) => ({ requestBody: { content: { 'application/json': { schema } } } });
const paths = {
  '/{answer}': {
    parameters: [{ name: 'page', in: 'query', schema: { type: 'integer' } }],
    get: { operationId: 'get' },
    head: { operationId: 'head' },
    put: {
      operationId: 'put',
      ...bodyOf({ properties: { id: { type: 'integer' }, note: { type: ['string', 'null'] } } }),
    },
  },
};

let api, elsewhere, mirror, folder, deck;
let isUp = false;

const ANSWERS = {
  'openapi.json': () => [
    200,
    {},
    JSON.stringify({
      openapi: '3.1.0',
      paths: {
        ...paths,
        '/near': { $ref: 'near.yaml' },
        '/far': { $ref: `${elsewhere.url}/far.yaml` },
        '/file': { $ref: `file://${folder}/secret.yaml` },
      },
    }),
  ],
  'moved.yaml': () => [302, { location: `${mirror.url}/api.yaml` }],
  'near.yaml': () => [200, {}, 'get: {}'],
  'late.yaml': () => (isUp ? [200, {}, 'openapi: 3.0.0\npaths: { /a: { get: {} } }'] : [404]),
  echo: ({ body }) => [200, JSON_TYPE, body],
  headers: ({ headers }) => [200, JSON_TYPE, JSON.stringify(headers)],
  refuse: () => [422, JSON_TYPE, `{"message":"No such order for ${KEY}"}`],
  busy: () => [503, { 'retry-after': '0' }],
  away: () => [302, { location: `${elsewhere.url}/x` }],
  moved: () => [307, { location: '/list' }],
  list: () => [
    200,
    { ...JSON_TYPE, link: '</list?page=0>; rel="prev", </list?page=2>; rel="next"' },
    '[1]',
  ],
  long: () => [200, JSON_TYPE, LONG],
  empty: () => [204],
  packed: () => [200, { 'content-encoding': 'gzip', etag: '"v1"' }],
  png: () => [200, { 'content-type': 'image/png' }, Buffer.from([137, 80])],
  pdf: () => [200, { 'content-type': 'application/pdf' }, '%PDF'],
  latin: () => [
    200,
    { 'content-type': 'text/csv; charset=iso-8859-1' },
    Buffer.from('café', 'latin1'),
  ],
};

function write(files) {
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
}

beforeAll(async () => {
  elsewhere = await localServer((_, response) => response.end('get: {}'));
  mirror = await localServer((_, response) => response.end('openapi: 3.0.0'));
  api = await localServer((request, response) => {
    const [status, headers, body] = ANSWERS[request.url.pathname.slice(1)](request);
    response.writeHead(status, headers).end(body);
  });
  folder = mkdtempSync(join(tmpdir(), 'plugdeck-'));
  write({
    'secret.yaml': 'get: {}',
    'specs/api.yaml': `\uFEFFswagger: "2.0"\r\npaths:\r\n${['paths/pets.yaml', '../secret.yaml', 'link.yaml', 'gone.yaml'].map((file, at) => `  /p${at}: { $ref: "${file}" }\r\n`).join('')}parameters: { Limit: { name: limit, in: query, type: integer } }`,
    'specs/paths/pets.yaml':
      'get: { parameters: [{ $ref: "../api.yaml#/parameters/Limit" }, { $ref: "#/x-tag" }] }\nput: {}\nx-tag: { name: tag, in: query, type: string }',
  });
  symlinkSync(join(folder, 'secret.yaml'), join(folder, 'specs/link.yaml'));
  const apis = {
    shop: {
      spec: `${api.url}/openapi.json`,
      headers: { Authorization: `Bearer ${KEY}`, 'X-User': '${caller.id}' },
      write: true,
    },
    pets: { spec: 'specs/api.yaml', url: api.url },
    moved: { spec: `${api.url}/moved.yaml` },
    late: { spec: `${api.url}/late.yaml` },
  };
  deck = await connect(openapi, { config: { apis }, folder });
});

afterAll(async () => {
  await Promise.all([deck.close(), api.close(), elsewhere.close(), mirror.close()]);
  rmSync(folder, { recursive: true });
});

const get = (answer) => deck.call('shop_get', { answer });
const sentTo = (path) => api.requests.filter(({ url }) => url.pathname === path);
const toolsOf = async (name) =>
  (await deck.client.listTools()).tools.filter((tool) => tool.name.startsWith(name));
const findingsOf = async (name) =>
  (await deck.check()).map(({ message }) => message).filter((one) => one.startsWith(name));

describe('specs', () => {
  it('refer to files in their folder, and to no others', async () => {
    const [tool, ...others] = await toolsOf('pets');
    expect([tool.name, Object.keys(tool.inputSchema.properties), others]).toEqual([
      'pets_get_p0',
      ['limit', 'tag'],
      [],
    ]);
    expect(await findingsOf('pets')).toEqual([
      `pets: 1 operation at ${api.url}/. With "write": true there would be 1 more.`,
      expect.stringMatching(/p1 is not served.*Only JSON and YAML files in the spec's folder/),
      expect.stringMatching(/p2 is not served.*Only JSON and YAML files in the spec's folder/),
      expect.stringMatching(/p3 is not served.*no such file/),
    ]);
  });

  it('refer to their own origin, and to no other or a file', async () => {
    expect((await toolsOf('shop')).map(({ name }) => name)).toEqual([
      'shop_get',
      'shop_head',
      'shop_put',
      'shop_get_near',
    ]);
    expect((await findingsOf('shop')).filter((one) => one.includes('leads away'))).toHaveLength(2);
    expect(elsewhere.requests).toEqual([]);
  });

  it('that moved to another origin do not take the calls with them', async () => {
    expect(await findingsOf('moved')).toEqual([expect.stringContaining('not trusted. Set "url"')]);
  });

  it('that were out of reach are served once they are back', async () => {
    expect(await findingsOf('late')).toEqual([
      expect.stringMatching(/late.yaml was not loaded.*HTTP 404/),
    ]);
    isUp = true;
    await deck.check();
    expect((await deck.call('late_get_a', { typo: 1 })).text).toContain('"typo": unknown name');
  });
});

describe('calls', () => {
  it('keep every digit, and a null that clears a field', async () => {
    const body = { id: '9007199254740993', note: null };
    const { text } = await deck.call('shop_put', {
      answer: 'echo',
      page: '9007199254740995',
      body,
    });
    expect(text).toBe('{"id":9007199254740993,"note":null}');
    expect(sentTo('/echo')[0].url.search).toBe('?page=9007199254740995');
  });

  it('send the credentials, and never show them', async () => {
    expect(JSON.parse((await get('headers')).text).authorization).toBe('Bearer [hidden]');
    expect(sentTo('/headers')[0].headers.authorization).toBe(`Bearer ${KEY}`);
    const { text, isError } = await get('refuse');
    expect([isError, text]).toEqual([
      true,
      'shop refused the request (HTTP 422). It said: {"message":"No such order for [redacted]"}',
    ]);
  });

  it('say who is calling', async () => {
    await (await deck.as('Zoà')).call('shop_get', { answer: 'empty' });
    expect(Buffer.from(api.requests.at(-1).headers['x-user'], 'latin1').toString()).toBe('Zoà');
    expect(sentTo('/openapi.json')[0].headers).not.toHaveProperty('x-user');
  });

  it('retry a read, and never a write', async () => {
    await get('busy');
    expect((await deck.call('shop_put', { answer: 'busy' })).text).toContain('may have been made');
    expect(sentTo('/busy').map(({ method }) => method)).toEqual(['GET', 'GET', 'GET', 'PUT']);
  });

  it('follow a redirect only on their origin', async () => {
    expect((await get('moved')).content[0].text).toBe('[1]');
    expect((await get('away')).text).toContain(`not followed: ${elsewhere.url}/x`);
    expect(elsewhere.requests).toEqual([]);
  });
});

describe('answers', () => {
  it('show the next page', async () => {
    expect((await get('list')).content[1].text).toBe(
      `Next page: ${api.url}/list?page=2\nCall this tool again, with {"page":"2"} added to the same arguments.`,
    );
  });

  it('that are long come in parts, for their caller only', async () => {
    let { content } = await get('long');
    expect(content[1].text).toContain('meta.next_cursor: c2');
    let whole = content[0].text;
    const stranger = await deck.as('stranger');
    for (
      let cursor;
      (cursor = /cursor "(.+)"/.exec(content[1].text)?.[1]);
      whole += content[0].text
    ) {
      expect((await stranger.call('read_api_answer', { cursor })).isError).toBe(true);
      ({ content } = await deck.call('read_api_answer', { cursor }));
    }
    expect(whole).toBe(LONG);
    expect(sentTo('/long')).toHaveLength(1);
  });

  it('come as what they are', async () => {
    expect((await get('png')).content).toEqual([
      { type: 'image', data: 'iVA=', mimeType: 'image/png' },
    ]);
    expect((await get('pdf')).content[0].resource).toEqual({
      uri: `${api.url}/pdf`,
      mimeType: 'application/pdf',
      blob: 'JVBERg==',
    });
    expect((await get('latin')).text).toBe('café');
    expect((await get('empty')).text).toBe('HTTP 204, with no content.');
    expect((await deck.call('shop_head', { answer: 'packed' })).text).toBe(
      'HTTP 200, with no content.\netag: "v1"',
    );
  });
});

it('is off without an API, and says so if it was asked for', async () => {
  const unnamed = await connect(openapi, { named: false });
  expect((await unnamed.client.listTools()).tools).toEqual([]);
  await unnamed.close();
  await expect(connect(openapi)).rejects.toThrow('OpenAPI needs an API');
});
