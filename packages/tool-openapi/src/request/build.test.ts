import { parseExactJson } from '@plugdeck/core';
import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { only } from '../../test/specs.ts';
import { buildRequest } from './build.ts';

async function send(parameter, value, root?) {
  const path = parameter.in === 'path' ? '/x/{c}' : '/x';
  const operation = await only({ parameters: [{ name: 'c', ...parameter }] }, path, root);
  return buildRequest(operation, { c: value }, {});
}

async function sendBody(type, media, body) {
  const operation = await only({ requestBody: { content: { [type]: media } } });
  const request = buildRequest(operation, { body }, {});
  return new Response(request.body, { headers: request.headers });
}

describe('styles', () => {
  const values = ['a b', ['x', 'y'], { R: 1, G: 2 }];
  it.each([
    ['path', 'simple', false, 'a%20b', 'x,y', 'R,1,G,2'],
    ['path', 'simple', true, 'a%20b', 'x,y', 'R=1,G=2'],
    ['path', 'label', false, '.a%20b', '.x,y', '.R,1,G,2'],
    ['path', 'label', true, '.a%20b', '.x.y', '.R=1.G=2'],
    ['path', 'matrix', false, ';c=a%20b', ';c=x,y', ';c=R,1,G,2'],
    ['path', 'matrix', true, ';c=a%20b', ';c=x;c=y', ';R=1;G=2'],
    ['query', 'form', false, 'c=a%20b', 'c=x,y', 'c=R,1,G,2'],
    ['query', undefined, undefined, 'c=a%20b', 'c=x&c=y', 'R=1&G=2'],
    ['query', 'spaceDelimited', false, 'c=a%20b', 'c=x%20y', 'c=R%201%20G%202'],
    ['query', 'pipeDelimited', false, 'c=a%20b', 'c=x%7Cy', 'c=R%7C1%7CG%7C2'],
    ['header', undefined, undefined, 'a b', 'x,y', 'R,1,G,2'],
    ['header', 'simple', true, 'a b', 'x,y', 'R=1,G=2'],
    ['cookie', 'form', false, 'c=a%20b', 'c=x,y', 'c=R,1,G,2'],
    ['cookie', 'cookie', undefined, 'c=a%20b', 'c=x; c=y', 'R=1; G=2'],
  ])('%s %s, explode %s', async (place, style, explode, ...expected) => {
    const sent = await Promise.all(values.map((one) => send({ in: place, style, explode }, one)));
    const found = sent.map(({ path, query, headers }) =>
      place === 'path' ? path.slice(3) : query || headers.c || headers.cookie,
    );
    expect(found).toEqual(expected);
  });

  it.each([
    [
      { style: 'deepObject' },
      { a: { b: 1 }, l: [1, 2], o: [{ k: 'v' }] },
      'c[a][b]=1&c[l][]=1&c[l][]=2&c[o][0][k]=v',
    ],
    [{ content: { 'application/json': {} } }, { a: [1] }, 'c={"a":[1]}'],
    [
      { in: 'querystring', content: { 'application/x-www-form-urlencoded': {} } },
      { a: 1, b: 'x' },
      'a=1&b=x',
    ],
    [{}, parseExactJson('[9007199254740993,1.10]'), 'c=9007199254740993&c=1.10'],
  ])('%j', async (parameter, value, expected) => {
    expect(decodeURIComponent((await send({ in: 'query', ...parameter }, value)).query)).toBe(
      expected,
    );
  });

  it('keeps reserved characters where allowed, but none that ends the value', async () => {
    const { query } = await send({ in: 'query', allowReserved: true }, 'a/b:c&d=e#f');
    expect(query).toBe('c=a/b:c%26d%3De%23f');
  });

  it.each([
    [undefined, 'c=x,y'],
    ['tsv', 'c=x%09y'],
    ['multi', 'c=x&c=y'],
  ])("reads Swagger's collectionFormat %s", async (collectionFormat, expected) => {
    const parameter = { in: 'query', type: 'array', collectionFormat };
    expect((await send(parameter, ['x', 'y'], { swagger: '2.0' })).query).toBe(expected);
  });

  it('refuses an item that holds its own delimiter', async () => {
    await expect(send({ in: 'query', style: 'pipeDelimited' }, ['a|b'])).rejects.toThrow(
      'holds "|"',
    );
  });
});

describe('any text', () => {
  const text = fc.string({ unit: fc.constantFrom(...'./\\%2eEfF?#&=+; a\n\té'.split(''), '..') });

  it('stays one segment of the path, or is refused', async () => {
    const operation = await only({}, '/x/{c}/y');
    const build = async (c) => new URL(buildRequest(operation, { c }, {}).path, 'http://api.test');
    const refusal = expect.stringContaining('may not be');
    const property = fc.asyncProperty(text, async (c) => {
      const isRefused = c === '' || /(?:^|[/\\])\.\.?(?:$|[/\\;])/.test(c);
      const segments = await build(c).then(
        (url) => url.pathname.split('/').map(decodeURIComponent),
        String,
      );
      expect(segments).toEqual(isRefused ? refusal : ['', 'x', c, 'y']);
    });
    await fc.assert(property, { seed: 1, numRuns: 500 });
  });

  it('stays one value of the query', async () => {
    const operation = await only({ parameters: [{ name: 'c', in: 'query', allowReserved: true }] });
    const property = fc.property(text, (c) => {
      const url = new URL(`http://api.test/?${buildRequest(operation, { c }, {}).query}`);
      expect([...url.searchParams]).toEqual([['c', c]]);
    });
    await fc.assert(property, { seed: 1 });
  });
});

describe('bodies', () => {
  it('sends a form, with objects as JSON unless they have a style', async () => {
    const media = { schema: { properties: { m: {} } }, encoding: { m: { style: 'deepObject' } } };
    const body = { l: [1, 'a&b'], o: { k: 1 }, m: { k: 2 } };
    const form = await (
      await sendBody('application/x-www-form-urlencoded', media, body)
    ).formData();
    expect([...form].flat()).toEqual(['m[k]', '2', 'l', '1', 'l', 'a&b', 'o', '{"k":1}']);
  });

  it("sends multipart in the spec's order, with files", async () => {
    const file = { type: 'string', format: 'binary' };
    const schema = { properties: { meta: {}, photo: file, notes: { type: 'array', items: file } } };
    const body = {
      notes: ['/etc/hosts'],
      photo: 'data:image/png;name=a%22b.png;base64,AP8=',
      meta: { a: 1 },
    };
    const form = await (await sendBody('multipart/form-data', { schema }, body)).formData();
    expect([...form.keys()]).toEqual(['meta', 'photo', 'notes']);
    const [meta, photo, note] = form.values();
    expect([meta, await note.text()]).toEqual(['{"a":1}', '/etc/hosts']);
    expect([photo.name, photo.type, ...(await photo.bytes())]).toEqual([
      'a"b.png',
      'image/png',
      0,
      255,
    ]);
  });

  it('sends text and bytes as they are, and refuses broken base64', async () => {
    expect(await (await sendBody('application/xml', {}, '<a/>')).text()).toBe('<a/>');
    expect([...(await (await sendBody('image/png', {}, 'data:;base64,AP8=')).bytes())]).toEqual([
      0, 255,
    ]);
    await expect(sendBody('image/png', {}, 'data:;base64,A*')).rejects.toThrow('valid base64');
  });
});

describe('credentials', () => {
  const securitySchemes = {
    query: { type: 'apiKey', in: 'query', name: 'appid' },
    cookie: { type: 'apiKey', in: 'cookie', name: 'SID' },
  };
  const parameters = [
    { name: 'appid', in: 'query' },
    { name: 'token', in: 'query', required: true, description: 'Authentication token' },
    { name: 'X-API-Key', in: 'header' },
    { name: 'Host', in: 'header' },
    { name: 'filter', in: 'query', schema: { type: 'object' } },
  ];

  it('are no arguments, and go where the spec wants them', async () => {
    const operation = await only({ parameters }, '/x', { components: { securitySchemes } });
    expect(Object.keys(operation.inputSchema.properties)).toEqual(['filter']);
    const request = buildRequest(
      operation,
      {},
      { appid: 'k&1', sid: 's', authorization: 'Bearer t' },
    );
    expect(request.query).toBe('appid=k%261&token=t');
    expect(request.headers).toEqual({ accept: '*/*', authorization: 'Bearer t', cookie: 'SID=s' });
    for (const name of ['appid', '_method']) {
      expect(() => buildRequest(operation, { filter: { [name]: 'x' } }, {})).toThrow(
        `may not set "${name}"`,
      );
    }
  });
});
