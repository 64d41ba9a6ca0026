import { expect, it } from 'vitest';
import { decodeText } from './decode.ts';

const hex = (digits) => Buffer.from(digits, 'hex');

it.each([
  ['windows-1251', 'Привет, мир', hex('cff0e8e2e5f22c20ece8f0')],
  ['windows-1252', 'café', hex('636166e9')],
  ['windows-1252', 'It’s 5 €', hex('4974927320352080')],
  ['shift_jis', '名前,都市\n田中,東京', hex('96bc914f2c93738e730a936392862c938c8b9e')],
  ['gb18030', '你好世界', hex('c4e3bac3cac0bde7')],
  ['utf-16le', 'name,city\nJosé,Köln\n', Buffer.from('name,city\nJosé,Köln\n', 'utf16le')],
  ['utf-16be', '你好', hex('feff4f60597d')],
  ['utf-8', 'é', Buffer.from('é')],
  ['utf-8', 'a,b', Buffer.from('\uFEFFa,b')],
  ['utf-8', '', Buffer.alloc(0)],
])('detects %s in %j', (_, text, bytes) => {
  expect(decodeText(bytes).text).toBe(text);
});

it.each([
  ['José', Buffer.from('José')],
  ['Muñoz, São Paulo', Buffer.from('Muñoz, São Paulo', 'latin1')],
  ['Привет, мир', hex('cff0e8e2e5f22c20ece8f0')],
  ['名前,都市\n田中,東京', hex('96bc914f2c93738e730a936392862c938c8b9e')],
])('reads %j after a long run of ASCII', (last, bytes) => {
  const { text } = decodeText(Buffer.concat([Buffer.from('a,bc\n'.repeat(80_000)), bytes]));
  expect(text.slice(400_000)).toBe(last);
});

it('reads valid UTF-8 as it is, wherever its first accent falls', () => {
  for (let length = 250; length < 260; length++) {
    const text = `${'ab c'.repeat(70).slice(0, length)}東京`;
    expect(decodeText(Buffer.from(text))).toEqual({ text, encoding: 'utf-8' });
  }
});

it('takes a declared charset, unless a byte order mark contradicts it or it is unknown', () => {
  expect(decodeText(hex('cef2f7b8f2'), { charset: 'CP1251' })).toEqual({
    text: 'Отчёт',
    encoding: 'windows-1251',
  });
  expect(decodeText(Buffer.from('\uFEFFé'), { charset: 'latin1' }).text).toBe('é');
  expect(decodeText(Buffer.from('é'), { charset: 'none' }).text).toBe('é');
});

it('detects the encoding of a page that declares none, after a long head', () => {
  const head = `<html><head><style>${'p{margin:0}'.repeat(3000)}</style></head><body><p>`;
  const body = hex('cff0e8e2e5f22c20ece8f02e20'.repeat(8));
  const { text } = decodeText(Buffer.concat([Buffer.from(head), body]), { webPage: true });
  expect(text.slice(head.length)).toBe('Привет, мир. '.repeat(8));
});
