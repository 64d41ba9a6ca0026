import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { matchesIn, pageOf } from './pages.ts';
import { indexTools } from './tool-index.ts';

it('pages any text without loss, within the limit, and never through a character', async () => {
  await fc.assert(
    fc.property(fc.string({ unit: 'binary', minLength: 1 }), fc.nat(500), (piece, times) => {
      const text = piece.repeat(times + 1);
      for (let offset = 0; offset < text.length;) {
        const [page, note] = pageOf(text, 'h'.repeat(34), offset, 1000);
        expect(page.text.isWellFormed() && text.startsWith(page.text, offset)).toBe(true);
        expect(page.text.length + note.text.length).toBeLessThan(1000);
        offset += page.text.length;
        expect(note.text).toContain(offset < text.length ? `offset ${offset},` : 'This is the end');
      }
    }),
    { seed: 1, numRuns: 50 },
  );
});

it('finds every match by searching on, at offsets that letter case does not move', () => {
  const text = 'İ a.b A.B axb '.repeat(40);
  const offsets = [];
  for (let from = '0'; from;) {
    const answer = matchesIn(text, 'a.b', Number(from), 1000);
    offsets.push(...Array.from(answer.matchAll(/At offset (\d+)/g), ([, at]) => Number(at)));
    from = /again with offset (\d+)/.exec(answer)?.[1];
  }
  expect(offsets).toEqual(Array.from(text.matchAll(/a\.b/gi), ({ index }) => index));
});

it.each([
  ['creating pull requests', 'git_createPullRequest'],
  ['calender', 'list_events'],
  ['北京的天气', 'tianqi'],
  ['tianqi', 'tianqi'],
])('ranks first for %s: %s', async (query, name) => {
  const rank = await indexTools(
    Object.entries({
      git_createPullRequest: '',
      list_events: 'Reads a calendar.',
      tianqi: '查询天气预报',
    }).map(([key, description]) => ({ name: key, description, inputSchema: {} })),
  );
  expect((await rank(query))[0].name).toBe(name);
});

it('matches exactly, not by prefix, where thousands of words start alike', async () => {
  const tools = Array.from({ length: 2000 }, (_, at) => ({
    name: `item${at}`,
    description: 'item0 '.repeat(5),
    inputSchema: {},
  }));
  const rank = await indexTools(tools);
  expect(await rank(`${'item '.repeat(40)}item12`)).toEqual([tools[12]]);
});
