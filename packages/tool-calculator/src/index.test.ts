import { readFileSync } from 'node:fs';
import { connect } from '@plugdeck/core/testing';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { FUNCTIONS } from './functions/index.ts';
import calculator from './index.ts';

const deck = await connect(calculator, { config: { seconds: 25 } });
afterAll(() => deck.close());

const readme = readFileSync(new URL('../README.md', import.meta.url), 'utf8');
const ENDLESS = 'sum(gamma(seq(1, 90000) + 0.5))';

test('text and data each hold the whole answer', async () => {
  expect(await deck.call('calculate', { expression: '1/3 + 1/6' })).toMatchObject({
    text: '1 / 3 + 1 / 6 = 0.5\nExact. As a fraction: 1/2',
    data: { reading: '1 / 3 + 1 / 6', result: '0.5', exact: true, exactForm: '1/2', notes: [] },
  });
  const { text } = await deck.call('calculate', { expression: 'log(100)', digits: '4' });
  expect(text).toMatch(/^log\(100\) ≈ 4\.605\nApproximate.*\n.*base e/);
});

test.each([
  [{ operation: 'add', a: 0.1, b: 0.2 }, '0.3'],
  [{ operation: 'subtract', a: '5', b: -3, expression: '' }, '8'],
  [{ operation: 'multiply', a: 1e21, b: 1e-7, expression: null }, '100000000000000'],
  [{ operation: 'divide', a: '12345678901234567890123', b: 10 }, '1234567890123456789012.3'],
  [{ expression: '2 + 2', operation: null, a: null, b: '' }, '4'],
])('%j gives %s', async (args, result) => {
  expect((await deck.call('calculate', args)).data).toMatchObject({ result, exact: true });
});

test.each([
  [{}, 'either "expression"'],
  [{ expression: '1', operation: 'add', a: 1, b: 1 }, 'either "expression"'],
  [{ operation: 'add', a: 1 }, 'needs "b"'],
  [{ operation: 'divide', a: 1, b: 0 }, 'Division by zero'],
  [{ operation: 'add', a: 2 ** 64, b: 1 }, 'Pass it as a string'],
])('refuses %j', async (args, message) => {
  const { isError, text } = await deck.call('calculate', args);
  expect([isError, text]).toEqual([true, expect.stringContaining(message)]);
});

test('nothing lasts from one call to the next', async () => {
  expect((await deck.call('calculate', { expression: 'pi = 3; pi' })).text).toContain('pi = 3\n');
  expect((await deck.call('calculate', { expression: 'sin(pi)' })).text).toContain('= 0\n');
});

test('the longest result fits what clients accept', async () => {
  const expression = `${'0 + '.repeat(1000)}10^14999`;
  const { content, data } = await deck.call('calculate', { expression });
  expect(data).toMatchObject({ exact: true });
  expect(JSON.stringify([content, data]).length).toBeLessThan(40_000);
});

test('a calculation is stopped at its time limit', async () => {
  const hurried = await connect(calculator, { config: { seconds: 0.2 } });
  onTestFinished(() => hurried.close());
  const { text } = await hurried.call('calculate', { expression: ENDLESS });
  expect(text).toContain('time limit of 0.2 s');
});

test('a long calculation holds up no other, and can be cancelled', async () => {
  const cancel = new AbortController();
  const slow = deck.call('calculate', { expression: ENDLESS }, { signal: cancel.signal });
  expect((await deck.call('calculate', { expression: '6 * 7' })).text).toContain('42');
  cancel.abort(new Error('enough'));
  await expect(slow).rejects.toThrow('enough');
});

test("the README's examples are right, and it names every function", async () => {
  const examples = [...readme.matchAll(/^\| `([^`]+)` +\| `([^`]+)` +\|$/gm)];
  expect(examples.length).toBeGreaterThan(10);
  for (const [, expression, result] of examples) {
    expect((await deck.call('calculate', { expression })).data).toMatchObject({ result });
  }
  for (const { name } of FUNCTIONS.values()) expect(readme).toContain(`\`${name}\``);
});
