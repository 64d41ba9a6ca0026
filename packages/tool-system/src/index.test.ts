import { hostname } from 'node:os';
import { definePlugin } from '@plugdeck/core';
import { type TestDeck, connect } from '@plugdeck/core/testing';
import { afterAll, afterEach, expect, onTestFinished, test, vi } from 'vitest';
import system from './index.ts';

const deck = await connect(system, { config: { timezone: 'Asia/Tokyo' }, env: { KEY: 'hunter2' } });
afterAll(() => deck.close());
afterEach(() => void vi.useRealTimers());

async function read({ client }: TestDeck, uri: string) {
  const [content] = (await client.readResource({ uri })).contents;
  return content && 'text' in content ? content.text : '';
}

test.each([
  [{}, '2025-07-02T05:00:00+09:00', 'Wednesday'],
  [{ timezone: '' }, '2025-07-02T05:00:00+09:00', 'Wednesday'],
  [{ timezone: 'local' }, '2025-07-02T05:00:00+09:00', 'Wednesday'],
  [{ timezone: 'UTC' }, '2025-07-01T20:00:00+00:00', 'Tuesday'],
  [{ timezone: 'America/St_Johns' }, '2025-07-01T17:30:00-02:30', 'Tuesday'],
  [
    { timezone: 'Paris', format: 'readable' },
    'Tuesday, July 1, 2025 at 10:00:00 PM UTC+02:00',
    'Tuesday',
  ],
])('get_time with %j', async (args, time, weekday) => {
  vi.setSystemTime('2025-07-01T20:00:00.5Z');
  const { text, data } = await deck.call('get_time', args);
  expect(data).toMatchObject({ time, weekday, unix: 1_751_400_000 });
  expect(text).toContain(time);
});

test('convert_time gives both clocks, their difference and the change of date', async () => {
  const args = { time: '2025-01-01 00:30', from: 'Pacific/Kiritimati', to: 'Pacific/Pago_Pago' };
  expect((await deck.call('convert_time', args)).data).toMatchObject({
    from: { time: '2025-01-01T00:30:00+14:00' },
    to: { time: '2024-12-30T23:30:00-11:00', weekday: 'Monday' },
    difference: '-25:00',
    days: -2,
  });
});

test.each([
  ['2025-01-01T12:00:00Z', '2025-01-01T12:00:00+00:00'],
  ['2025-01-01T10:00-11:00', '2025-01-01T21:00:00+00:00'],
  ['2025-01-01 10:00:00-11:00', '2025-01-01T21:00:00+00:00'],
  ['2025-01-01 10:00 -11:00', '2025-01-01T21:00:00+00:00'],
  ['2025-01-01 10:00-1100', '2025-01-01T21:00:00+00:00'],
  ['2025-01-01 10:00 UTC-11:00', '2025-01-01T21:00:00+00:00'],
  ['2025-01-01 12:00', '2025-01-01T03:00:00+00:00'],
])('without "from", %s goes by its offset or else the default zone', async (time, utc) => {
  const { data } = await deck.call('convert_time', { time, to: 'UTC' });
  expect(data).toMatchObject({ to: { time: utc } });
});

test.each([
  { time: '10:00-11:00' },
  { time: '2025-01-01 9:00-5:00' },
  { time: '9am-5' },
  { time: '10:00-11:00', from: 'Europe/Paris' },
  { time: '18:00-19:00' },
  { time: '10:00 - 11:00' },
  { time: '10–11 am' },
])('%j is not converted as one time', async (args) => {
  const { isError, text } = await deck.call('convert_time', { ...args, to: 'UTC' });
  expect([isError, text]).toEqual([true, expect.stringContaining('each end of a range')]);
});

test('an offset that "from" confirms picks one of a repeated time', async () => {
  const args = { time: '2025-11-02 01:30-04:00', from: 'America/New_York', to: 'UTC' };
  const { data } = await deck.call('convert_time', args);
  expect(data).toMatchObject({ to: { time: '2025-11-02T05:30:00+00:00' } });
});

test('an ambiguous zone is an error, in a call and in the settings', async () => {
  const { isError, text } = await deck.call('get_time', { timezone: 'CST' });
  expect([isError, text]).toEqual([true, expect.stringContaining('Asia/Shanghai')]);
  await expect(connect(system, { config: { timezone: 'CST' } })).rejects.toThrow('several zones');
});

test('a blank "to" is not taken for the default zone', async () => {
  expect((await deck.call('convert_time', { time: '15:30', to: ' ' })).isError).toBe(true);
});

test('echo changes nothing', async () => {
  const message = ' {"a": 1}\r\n你好 😀 ';
  expect((await deck.call('echo', { message })).text).toBe(message);
});

test('the facts hold no secret, path or host name', async () => {
  const [info, config] = [await read(deck, 'system://info'), await read(deck, 'config://app')];
  expect(JSON.parse(info)).toMatchObject({ platform: process.platform, timezone: 'Asia/Tokyo' });
  expect(JSON.parse(config)).toMatchObject({ name: 'test', plugins: ['system'] });
  for (const hidden of ['hunter2', process.cwd(), `"${hostname()}"`]) {
    expect(info + config).not.toContain(hidden);
  }
});

test('the guide shows what this caller can see, within a bound', async () => {
  const vault = definePlugin({
    name: 'vault',
    register(own) {
      for (let n = 0; n < 1000; n++) own.addTool({ name: `vault_${n}`, execute: () => n });
    },
  });
  const admin = await connect([system, vault]);
  onTestFinished(() => admin.close());
  const guest = await admin.as({ id: 'guest', sees: ({ plugin }) => plugin === 'system' });

  const guide = await read(admin, 'help://usage');
  expect(guide).toMatch(/vault_0[^]*more: ask for `tools\/list`/);
  expect(guide.length).toBeLessThan(40_000);
  const seen = (await read(guest, 'help://usage')) + (await read(guest, 'config://app'));
  expect(seen).toContain('`convert_time(time, from?, to)`');
  expect(seen).not.toContain('vault');
});
