import { describe, expect, it } from 'vitest';
import { compiled, only } from '../../test/specs.ts';

const ref = (name) => ({ $ref: `#/components/schemas/${name}` });
const namesOf = ({ operations }) => operations.map(({ name }) => name);

async function bodySchema(schema, schemas = {}) {
  const requestBody = { content: { 'application/json': { schema } } };
  return (await only({ requestBody }, '/x', { components: { schemas } })).inputSchema.properties
    .body;
}

describe('operations', () => {
  const paths = {
    '/pets': {
      get: { operationId: 'listHTTPPets', tags: ['Pets'] },
      post: { operationId: 'addPet' },
      query: {},
    },
    '/pets/{id}': {
      delete: { operationId: 'pets.delete', tags: ['Pets'] },
      additionalOperations: { COPY: {} },
    },
    '/logout': { get: {} },
    '/chat': { post: { operationId: 'chat.delete' }, get: { operationId: 'getDeleteStatus' } },
  };

  it('have names and effects', async () => {
    const { operations } = await compiled({ paths });
    expect(Object.fromEntries(operations.map(({ name, effect }) => [name, effect]))).toEqual({
      a_list_http_pets: 'read',
      a_add_pet: 'write',
      a_query_pets: 'read',
      a_pets_delete: 'destroy',
      a_copy_pets_id: 'destroy',
      a_get_logout: 'destroy',
      a_chat_delete: 'destroy',
      a_get_delete_status: 'read',
    });
  });

  it.each([
    [{ write: false }, ['a_list_http_pets', 'a_query_pets', 'a_get_delete_status']],
    [{ include: ['pets'], exclude: ['DELETE *'] }, ['a_list_http_pets']],
    [
      { include: ['addPet', 'a_get_logout', 'chat_*'] },
      ['a_add_pet', 'a_get_logout', 'a_chat_delete'],
    ],
    [{ include: ['/pets/*'], write: false }, []],
  ])('are picked by %j', async (settings, expected) => {
    expect(namesOf(await compiled({ paths }, settings))).toEqual(expected);
  });

  it('get short and distinct names', async () => {
    const get = { get: { operationId: 'same' }, put: { operationId: 'long'.repeat(20) } };
    const names = namesOf(await compiled({ paths: { '/a': get, '/b': get } }));
    expect(new Set(names).size).toBe(4);
    expect(Math.max(...names.map((name) => name.length))).toBe(50);
    const parameters = ['Date<', 'Date>', 'page[size]', 'id', 'body'].map((name) => ({
      name,
      in: 'query',
    }));
    const { inputSchema } = await only(
      { parameters, requestBody: { content: { 'text/plain': {} } } },
      '/{id}',
    );
    expect(Object.keys(inputSchema.properties).join(' ')).toBe(
      'id Date_lt Date_gt page_size id_query body_query body',
    );
  });

  it('fail one by one, each with its cause', async () => {
    const broken = {
      '/a': {
        get: { parameters: [{ $ref: '#/nothing' }] },
        put: { parameters: [{ name: 'p' }] },
        trace: {},
      },
      '/b': { $ref: '#/paths/~1b' },
      '/c': { get: { responses: { 200: { $ref: '#/nothing' } } } },
    };
    const result = await compiled({ paths: broken }, { exclude: ['admin'] });
    expect(namesOf(result)).toEqual(['a_get_c']);
    expect(result.problems).toEqual([
      '/b is not served. The $ref "#/paths/~1b" cannot be followed. It leads back to itself.',
      '"admin" in "exclude" matches no operation.',
      'a_get_a (GET /a) is not served. The $ref "#/nothing" cannot be followed. Nothing is there.',
      'a_put_a (PUT /a) is not served. The parameter "p" has no valid "in".',
      'a_trace_a (TRACE /a) is not served. Its method is never sent.',
    ]);
  });

  it.each([
    ['openapi: 4.0.0', 'Its version is 4.0.0'],
    ['<html>Sign in</html>', 'no "openapi" or "swagger" key'],
    ['a: 1\n b: [', 'on line 2'],
  ])('are not read from %j', async (text, why) => {
    await expect(compiled(text)).rejects.toThrow(why);
  });
});

describe('servers', () => {
  const servers = [{ url: 'https://{host}/v1/', variables: { host: { default: 'api.test' } } }];
  const at = (url) => ({ get: { servers: [{ url }] } });
  const paths = { '/a': { get: {} }, '/b': at('/v2'), '/c': at('https://files.test/v3') };
  const pathsWith = async (url) =>
    (await compiled({ servers, paths }, { url })).operations.map(({ path }) => path);

  it('never lead to another origin', async () => {
    expect(await pathsWith(undefined)).toEqual(['/v1/a', '/v2/b']);
    expect(await pathsWith('http://mock.test/m')).toEqual(['/m/a', '/v2/b', '/m/c']);
  });

  it("are not taken from another origin's spec", async () => {
    const address = 'https://specs.test/api.json';
    const files = new Map([[address, JSON.stringify({ openapi: '3.0.0', servers })]]);
    await expect(compiled({}, { address, files, url: undefined })).rejects.toThrow(
      'set "url": "https://api.test/v1/"',
    );
  });

  it('use HTTPS where Swagger names no scheme', async () => {
    const { url } = await compiled('swagger: 2.0\nhost: api.test\nbasePath: /v1', {
      url: undefined,
    });
    expect(url).toBe('https://api.test/v1');
  });
});

describe('schemas', () => {
  const text = { type: 'string' };
  const orNull = (schema) => ({ anyOf: [schema, { type: 'null' }] });

  it.each([
    [{ type: ['string', 'null'] }, orNull(text)],
    [{ ...text, nullable: true, enum: ['a'] }, orNull({ ...text, enum: ['a'] })],
    [{ type: 'array' }, { type: 'array', items: {} }],
    [
      { type: 'number', minimum: 1, exclusiveMinimum: true },
      { type: 'number', exclusiveMinimum: 1 },
    ],
    [{ type: 'integer', maximum: 2 ** 63, enum: [2 ** 60] }, { type: 'integer' }],
    [{ ...text, pattern: '\\A(?i)x', 'x-mcp-header': 'a', example: { $id: 'x' } }, text],
    [
      { type: 'integer', oneOf: [{ const: 1, title: 'ON' }], default: 1 },
      { type: 'integer', enum: [1], description: '1 ON. Default 1.' },
    ],
    [
      {
        allOf: [
          { properties: { $ref: text, id: { readOnly: true } } },
          { properties: { any: true, no: false }, required: ['$ref', 'id'] },
        ],
      },
      { type: 'object', properties: { $ref: text, any: {} }, required: ['$ref'] },
    ],
  ])('%j', async (schema, expected) => {
    expect(await bodySchema(schema)).toEqual(expected);
  });

  it('end where they repeat', async () => {
    const schemas = {
      Pet: { properties: { name: text }, oneOf: [ref('Cat')] },
      Cat: { allOf: [ref('Pet'), { properties: { mother: ref('Cat') } }] },
    };
    const mother = { type: 'object', description: 'Nests: the same shape as above.' };
    expect((await bodySchema(ref('Pet'), schemas)).anyOf).toEqual([
      { type: 'object', properties: { name: text, mother } },
    ]);
  });

  it('shrink a web of references, and leave the small fields whole', async () => {
    const names = Array.from({ length: 40 }, (_, at) => `n${at}`);
    const properties = Object.fromEntries(names.map((name) => [name, ref(name)]));
    const schemas = Object.fromEntries(names.map((name) => [name, { properties }]));
    const small = { type: 'object', properties: { id: { ...text, description: 'Its id' } } };
    const schema = await bodySchema({ properties: { web: ref('n0'), small } }, schemas);
    expect(JSON.stringify(schema).length).toBeLessThan(5000);
    expect(Object.keys(schema.properties.web.properties)).toEqual(names);
    expect(schema.properties.small).toEqual(small);
  });
});
