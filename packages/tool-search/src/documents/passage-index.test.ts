import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { PassageIndex } from './passage-index.ts';
import { passagesOf } from './passages.ts';

function indexOf(files) {
  const index = new PassageIndex();
  for (const [name, text] of Object.entries(files)) index.add(name, name, passagesOf(text, true));
  const find = (query, limit = 5) => index.search(query, limit).passages.map(({ path }) => path);
  return { index, find };
}

const { index, find } = indexOf({
  zh: '我住在北京市朝阳区，用Redis做缓存。',
  zh2: '东北的冬天很冷。',
  ja: '東京タワーの近くで猫は寝ています。データベース',
  ko: '서울에서 책을 읽었습니다.',
  th: 'กรุงเทพมหานครเป็นเมืองหลวง',
  hi: 'हिन्दी एक भाषा है',
  el: 'Η Αθήνα είναι όμορφη',
  latin: 'Crème brûlée in Łódź, an der Straße, in Hà Nội and İstanbul. The ﬁnal hy\u00adphen.',
  code: 'function parseHTTPHeader(retry_limit) { return loadConfig(); }',
  names: 'XMLStreamReader base64Encode',
  acronym: 'IOError',
  suffix: 'tenantUUID',
  wrapped: '每天备 \n份一次。 A photo- \n  graph of Zorblax™ kelp².',
  logic: 'NOT this AND NEAR that',
});

test.each([
  ['北京', 'zh'],
  ['北京的缓存怎么做', 'zh'],
  ['ｒｅｄｉｓ', 'zh'],
  ['猫', 'ja'],
  ['猫が好き', 'ja'],
  ['ﾃﾞｰﾀﾍﾞｰｽ', 'ja'],
  ['서울', 'ko'],
  ['서울은'.normalize('NFD'), 'ko'],
  ['책', 'ko'],
  ['책은', 'ko'],
  ['stream', 'names'],
  ['base64', 'names'],
  ['error', 'acronym'],
  ['uuid', 'suffix'],
  ...['备份', 'photograph', 'graph', 'zorblax', 'kelp'].map((word) => [word, 'wrapped']),
  ['เมืองหลวง', 'th'],
  ['भाषा', 'hi'],
  ['αθηνα', 'el'],
  ...['CREME', 'brûlée', 'lodz', 'strasse', 'noi', 'istanbul', 'final', 'hyphen'].map((word) => [
    word,
    'latin',
  ]),
  ...['parseHTTPHeader', 'http headers', 'how do I load the config?', 'retry'].map((words) => [
    words,
    'code',
  ]),
  ['NOT', 'logic'],
  ['text:NEAR("x* ^y', 'logic'],
])('%s finds %s alone', (query, path) => {
  expect(find(query)).toEqual([path]);
});

test('names the words that nothing holds', () => {
  expect(index.search('redis walrus 上海', 5).unmatched).toEqual(['walrus', '上海']);
});

test('no query is a syntax error', async () => {
  const sign = fc.constantFrom(
    ...'"\'()*^:-+{}, \0'.split(''),
    ' OR ',
    'NEAR',
    '\u0301',
    'ー',
    'redis',
  );
  const query = fc.oneof(fc.string({ unit: sign }), fc.string({ unit: 'binary' }));
  const answers = (text) => Array.isArray(find(text));
  await fc.assert(fc.property(query, answers), { seed: 1, numRuns: 500 });
});

test('ranks a heading above a mention, and gives other files a turn', () => {
  const { find } = indexOf({
    mention: '# Food\n\nFish, and once a walrus, came by.',
    many: '# Walrus\n\nA walrus dives.\n\n'.repeat(4),
    filler: '# Other\n\nNothing here.\n\n'.repeat(20),
  });
  expect(find('walrus', 3)).toEqual(['many', 'many', 'mention']);
});

test.each(['Refund policy', '4.2 The Refund Policies', 'Slide 3: Refund policy\n\n### Terms'])(
  'ranks the heading %j above any mentions',
  (heading) => {
    const { find } = indexOf({
      'refund-policy': `# Our refund policy and more\n\n${'Refund policy. '.repeat(9)}`,
      section: `# Shop\n\nWelcome.\n\n## ${heading}\n\n${'Money comes back in a week. '.repeat(40)}`,
    });
    expect(find('what is the refund policy?', 1)).toEqual(['section']);
  },
);

test('counts all matches, up to 10,000', () => {
  const { index } = indexOf({ a: '# A\n\nice sea\n\n'.repeat(10_000), b: 'sea', c: 'land' });
  const total = (query) => index.search(query, 2).total;
  expect(['ice', 'land', 'ice land', 'sea', 'no'].map(total)).toEqual([
    10_000,
    1,
    undefined,
    undefined,
    0,
  ]);
});

test('takes a repeated prefix for one word, and never expands it', () => {
  expect(index.search('re* '.repeat(100), 5)).toEqual({
    passages: [],
    unmatched: ['re'],
    total: 0,
  });
});

test('a long file does not crowd out the others', () => {
  const { find } = indexOf({
    long: '# Walrus\n\nA walrus dives.\n\n'.repeat(300),
    short: 'Fish, and once a walrus, came by.',
  });
  expect(find('walrus', 4)).toEqual(['long', 'long', 'short', 'long']);
});

test('holds what was last added, through any run of edits and searches', async () => {
  const step = fc.tuple(fc.constantFrom('a', 'b', 'c'), fc.nat(3), fc.boolean());
  const follows = (steps) => {
    const { index, find } = indexOf({});
    const held = new Map();
    for (const [name, sections, searches] of steps) {
      index.remove(name);
      index.add(name, name, passagesOf('# Zoo\nA walrus\n'.repeat(sections), true));
      held.set(name, Array(sections).fill(name));
      if (!searches) continue;
      expect(find('walrus', 10).sort()).toEqual(
        ['a', 'b', 'c'].flatMap((each) => held.get(each) ?? []),
      );
    }
  };
  await fc.assert(fc.property(fc.array(step, { maxLength: 30, size: 'max' }), follows), {
    seed: 1,
    numRuns: 30,
  });
});

test('searches for the first 48 terms', () => {
  const after = (count) => `${Array.from({ length: count }, (_, n) => `q${n}`).join(' ')} redis`;
  expect([find(after(47)), find(after(48))]).toEqual([['zh'], []]);
});

test('common words still count when only some passages are scored', () => {
  const filler = Array.from({ length: 4000 }, (_, n) => [`f${n}`, n % 5 < 2 ? 'ice x' : 'sea x']);
  const { find } = indexOf({
    ...Object.fromEntries(filler),
    rare: 'walrus x',
    both: 'walrus ice',
    pair: 'ice sea',
  });
  expect(find('walrus ice', 2)).toEqual(['both', 'rare']);
  expect(find('ice sea', 1)).toEqual(['pair']);
  expect(find('ice')).toHaveLength(5);
});
