import { expect, it } from 'vitest';
import { secretsIn } from './secrets.ts';

it.each([
  [['--token=abc123'], {}, 'abc123'],
  [['pkg', '--key', 'abc123'], {}, 'abc123'],
  [['--header', 'Authorization: Bearer abcd1234'], {}, 'abcd1234'],
  [['run', '-e', 'DB_PASS=abc123'], {}, 'abc123'],
  [['postgresql://me:a%40bcd@db/shop'], {}, 'a@bcd'],
  [[], { URL: 'https://a.example/mcp?apiKey=abc123' }, 'abc123'],
])('knows a secret by its name in %j %j', (args, env, secret) => {
  expect(secretsIn(Object.entries(env), args).named).toContain(secret);
});

it.each([
  [['pkg', 'correct-horse'], {}, 'correct-horse'],
  [['sk-0123456789'], {}, 'sk-0123456789'],
  [[], { HOOK: 'https://hooks.example/T01/x7Yz90abcdef' }, 'x7Yz90abcdef'],
  [[], { PEM: '-----BEGIN-----\nMIIEvQIBADANBg\n-----END-----' }, 'MIIEvQIBADANBg'],
])('suspects any other value in %j %j', (args, env, secret) => {
  expect(secretsIn(Object.entries(env), args).possible).toContain(secret);
});

it.each([
  ['-y', '@modelcontextprotocol/server-filesystem', '/srv/documents', '--read-only'],
  ['mcp-server-fetch', '--port', '8080', 'https://wiki.example.com/mcp'],
  ['--auth', 'none', 'C:\\servers\\index.js'],
])('leaves readable what explains a failure: %s', (...args) => {
  const { named, possible } = secretsIn([], args);
  expect([...named, ...possible].filter(Boolean)).toEqual([]);
});
