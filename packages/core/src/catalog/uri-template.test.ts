import { expect, it } from 'vitest';
import { matcher } from './uri-template.ts';

it.each([
  [
    'repo://{owner}/files{/path*}',
    'repo://me/files/a/b%20c.txt',
    { owner: 'me', path: 'a/b c.txt' },
  ],
  ['repo://{owner}/files{/path*}', 'repo://me/files/a,b', { owner: 'me', path: 'a,b' }],
  ['repo://{owner}/files{/path*}', 'repo://me/files', { owner: 'me' }],
  ['repo://{owner}/files{/path*}', 'repo://me/filesystem', undefined],
  ['repo://files{/path*}{?ref}', 'repo://files/a/b?ref=main', { path: 'a/b', ref: 'main' }],
  ['path://{rest*}', 'path://a/b', { rest: 'a/b' }],
  ['path://{one}', 'path://a/b', undefined],
])('%s reads %s as %j', (template, uri, variables) => {
  expect(matcher(template)(uri)).toEqual(variables);
});
