import { definePlugin, perSource } from '@plugdeck/core';
import { connect } from '@plugdeck/core/testing';
import { expect, it, onTestFinished } from 'vitest';
import { checkProfiles } from '../doctor/profiles.ts';
import { Policy } from './policy.ts';
import { accessShape } from './settings.ts';
import { guardSources } from './source-guard.ts';

const sources = Object.entries({ shop: 'orders', hr: 'salaries' }).map(([name, table]) => ({
  name,
  uri: `db://${name}/`,
  parts: async () => [`db://${name}/tables/${table}`],
}));
const namesOf = (allowed) => allowed.map(({ name }) => name);

const plugin = definePlugin({
  name: 'db',
  register(deck) {
    deck.use(guardSources);
    deck.addTool({ name: 'caller', execute: (_, { caller }) => Reflect.ownKeys(caller).join() });
    deck.addTool(
      perSource(sources, (allowed) => ({
        name: 'query',
        description: namesOf(allowed).join(),
        parameters: { type: 'object', properties: { source: { enum: namesOf(allowed) } } },
        execute: ({ source }) => source,
      })),
    );
    deck.addResource(
      perSource(sources, (allowed) => ({
        name: 'table',
        uriTemplate: 'db://{source}/tables/{table}',
        load: ({ source }) => (namesOf(allowed).includes(source) ? source : undefined),
        complete: { source: () => namesOf(allowed) },
      })),
    );
  },
});

const profilesOf = (rules) => accessShape.profiles.parse({ team: rules });

async function clientWith(rules) {
  const keys = { ada: { sha256: 'hash', profile: 'team' } };
  const policy = new Policy({ auth: { keys }, profiles: profilesOf(rules) });
  const deck = await connect(plugin);
  onTestFinished(() => deck.close());
  return deck.as(policy.keys.get('hash'));
}

it.each([
  [{}, 'shop,hr', 'shop,hr', 'shop,hr'],
  [{ allow: ['source:shop'] }, 'shop', 'shop', 'shop'],
  [{ allow: ['query', 'source:shop'] }, 'shop', 'shop', 'shop'],
  [{ allow: ['query'] }, 'shop,hr', 'shop,hr', ''],
  [{ deny: ['Source: HR'] }, 'shop', 'shop', 'shop'],
  [{ deny: ['source:*'] }, undefined, '', ''],
  [{ deny: ['db://hr/tables/salaries'] }, 'shop', 'shop', 'shop,hr'],
  [{ deny: ['DB://%68r/tables/sal*'] }, 'shop', 'shop', 'shop,hr'],
  [{ deny: ['db://*/salaries'] }, undefined, '', 'shop,hr'],
  [{ deny: ['*Salaries*'] }, 'shop,hr', 'shop', 'shop,hr'],
  [{ deny: ['*_delete', 'file:///*'] }, 'shop,hr', 'shop,hr', 'shop,hr'],
])('%j describes %s, queries "%s" and reads "%s"', async (rules, described, queried, read) => {
  const { client } = await clientWith(rules);
  const working = async (use) => {
    const results = await Promise.allSettled(namesOf(sources).map(use));
    return namesOf(
      sources.filter((_, at) => results[at].value && !results[at].value.isError),
    ).join();
  };
  const ref = { type: 'ref/resource', uri: 'db://{source}/tables/{table}' };
  const completed = await client.complete({ ref, argument: { name: 'source', value: '' } }).then(
    ({ completion }) => completion.values.join(),
    () => '',
  );
  expect([
    (await client.listTools()).tools.find(({ name }) => name === 'query')?.description,
    await working((source) => client.callTool({ name: 'query', arguments: { source } })),
    await working((source) => client.readResource({ uri: `db://${source}/tables/other` })),
    completed,
  ]).toEqual([described, queried, read, read]);
});

it("gives plugins nothing of a caller's key or profile", async () => {
  expect((await (await clientWith({})).call('caller')).text).toBe('id,sees');
});

it.each([
  ['db://hr/tables/salaries', /part of the source "hr".*: query\..*second source/],
  ['*salaries*', /part of the source "hr"/],
  ['source:shpo', /matches nothing.*"source:shop"/],
])('doctor explains %s', async (pattern, advice) => {
  const entries = [{ kind: 'tool', name: 'query', plugin: 'db', effect: 'read', sources }];
  const findings = await checkProfiles(profilesOf({ deny: [pattern] }), entries);
  expect(findings.map(({ message, fix }) => `${message} ${fix}`)).toEqual([
    expect.stringMatching(advice),
  ]);
});
