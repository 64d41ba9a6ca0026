import { expect, it } from 'vitest';
import { Secrets } from './secrets.ts';

const logged = (value) => JSON.stringify(value, new Secrets().replacer);

it.each([
  { password: { value: 'hunter2' } },
  { db: { credentials: { user: 'ada', phrase: 'hunter2' } } },
  { api_keys: ['hunter2'] },
  { login: { pwd: 'hunter2' } },
  { headers: [{ name: 'Authorization', value: 'hunter2' }] },
  { headers: [['X-Api-Key', 'hunter2']] },
  { args: ['--password', 'hunter2'] },
  { args: ['--api-key=hunter2'] },
  { dsn: 'host=db password=hunter2' },
])('hides the secret in %j', (value) => {
  expect(logged(value)).toContain('[hidden]');
  expect(logged(value)).not.toContain('hunter2');
});

it('leaves other fields as they are', () => {
  const value = {
    author: 'ada',
    maxTokens: 5,
    tags: ['my password', 'is long'],
    key: 'a',
    value: 1,
  };
  expect(JSON.parse(logged(value))).toEqual(value);
});
