import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { EMPTY_DRAFT, inMode, withTexts } from './draft.ts';
import { fieldsOf } from './fields.ts';

const fields = fieldsOf({
  properties: { note: { type: 'string' }, count: { type: 'integer' }, size: { enum: ['S', 'M'] } },
});
const typed = (mode, texts) =>
  withTexts(inMode(EMPTY_DRAFT, mode, fields), new Map(Object.entries(texts)));
const asForm = (json) => inMode(typed('JSON', { arguments: json }), 'Form', fields);

test('carries what is typed into the other mode', () => {
  const { texts, notice } = asForm('{"note": "a", "size": "M"}');
  expect([Object.fromEntries(texts.Form), notice]).toEqual([{ note: 'a', size: '1' }, undefined]);
  const json = inMode(typed('Form', { count: '1,5', size: '0' }), 'JSON', fields).texts.JSON;
  expect(JSON.parse(json.get('arguments'))).toEqual({ count: '1,5', size: 'S' });
});

test.each([
  ['{"note": "", "size": "XL", "other": 1, "count": 2}', 'hold note, size, other as'],
  ['{"note": ', 'cannot be read'],
])('says what the form cannot hold of %s', (json, notice) => {
  expect(asForm(json).notice).toContain(notice);
});

test('a look at the other mode loses no typing', async () => {
  const text = fc.oneof(
    fc.string(),
    fc.json(),
    fc.dictionary(fc.constantFrom('note', 'count', 'size'), fc.jsonValue()).map(JSON.stringify),
  );
  const drafts = fc.oneof(
    fc.record({ note: text, count: text }).map((texts) => [typed('Form', texts), 'JSON']),
    text.map((json) => [typed('JSON', { arguments: json }), 'Form']),
  );
  const kept = fc.property(drafts, ([draft, other]) => {
    const back = inMode(inMode(draft, other, fields), draft.mode, fields);
    expect(back.texts[draft.mode]).toEqual(draft.texts[draft.mode]);
  });
  await fc.assert(kept, { seed: 8 });
});
