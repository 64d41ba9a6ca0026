import { UriTemplate } from '@modelcontextprotocol/server';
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
  ['wiki://é {page}', 'wiki://%C3%A9 Paris, Texas', { page: 'Paris, Texas' }],
])('%s reads %s as %j', (template, uri, variables) => {
  expect(matcher(template)(uri)).toEqual(variables);
});

it('agrees with the SDK on random templates and URIs', () => {
  let seed = 7;
  const random = (below) => (seed = (seed * 48_271) % 2_147_483_647) % below;
  const some = (pieces) =>
    Array.from({ length: 1 + random(6) }, () => pieces[random(pieces.length)]);
  let matches = 0;
  for (let round = 0; round < 3000; round++) {
    const pieces = some(['{v}', '{+v}', '{/v}', '{.v}', '-', '/', 'a']);
    const template = `x:${pieces.map((piece, at) => piece.replace('v', `v${at}`)).join('')}`;
    const uri = `x:${some(['a', '-', '/', '.', 'a-', '/a']).join('')}`;
    const expected = new UriTemplate(template).match(uri) ?? undefined;
    expect(matcher(template)(uri), `${template} ${uri}`).toEqual(expected);
    if (expected) matches++;
  }
  expect(matches).toBeGreaterThan(200);
});

it('refuses a near miss that backtracking would never finish', () => {
  const match = matcher('repo://{a}-{b}-{c}-{d}-{e}-{f}/readme');
  expect(match(`repo://${'a-'.repeat(2000)}/x/readme`)).toBeUndefined();
});
