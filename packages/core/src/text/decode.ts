import { isAscii, isUtf8 } from 'node:buffer';
import { getBOMEncoding, legacyHookDecode, normalizeEncoding } from '@exodus/bytes/encoding.js';
import { chardet } from 'jschardet';

/** The detector's names that the WHATWG Encoding Standard spells otherwise. */
const LABELS: Record<string, string> = {
  ascii: 'utf-8',
  CP874: 'windows-874',
  CP932: 'shift_jis',
  CP949: 'euc-kr',
  'utf-16-be': 'utf-16be',
  'utf-16-le': 'utf-16le',
};

/** What is known of some bytes besides their content. */
export interface DecodeOptions {
  /** The encoding that a header or a setting declares. */
  charset?: string;
  /** As in a browser, a web page is never guessed to be UTF-16. */
  webPage?: boolean;
}

/** The encodings whose bytes can also be valid UTF-8. The first few tell them apart. */
const VALID_UTF8 = {
  includeEncodings: ['ascii', 'utf-8', 'utf-16-be', 'utf-16-le', 'iso-2022-jp'],
  noMatchEncoding: 'utf-8',
  maxBytes: 256,
};

const SAMPLE_BYTES = 65_536;
const STEP = 64;

/**
 * What the detector is shown. It weighs only the start of that, and the first accent may be in the
 * last row, so the ASCII before it is left out unless it may declare a charset.
 */
function sampleOf(bytes: Uint8Array) {
  let at = 0;
  while (at < bytes.length && isAscii(bytes.subarray(at, at + STEP))) at += STEP;
  const start = Math.max(at - STEP, 0);
  const head = Buffer.from(bytes.subarray(0, 4096));
  const kept = /charset|encoding/i.test(head.toString('latin1')) ? head.subarray(0, start) : [];
  // The extra byte tells it that the sample may end within a character.
  return Buffer.concat([Buffer.from(kept), bytes.subarray(start, start + SAMPLE_BYTES + 1)]);
}

function detect(bytes: Uint8Array, webPage: boolean): string {
  // DOS, Mac and mainframe code pages are rare, and would win on short texts.
  const options = {
    encodingEra: chardet.EncodingEra.MODERN_WEB,
    excludeEncodings: webPage ? ['utf-16-be', 'utf-16-le'] : null,
  };
  const { encoding } = isUtf8(bytes)
    ? chardet.detect(bytes, { ...options, ...VALID_UTF8 })
    : chardet.detect(sampleOf(bytes), { ...options, preferSuperset: true, maxBytes: SAMPLE_BYTES });
  return encoding ? (LABELS[encoding] ?? encoding) : '';
}

/**
 * Bytes as text, and the WHATWG name of the encoding that they were read in: that of a byte order
 * mark, else `charset`, else the one detected. Bytes that are invalid in it become U+FFFD.
 */
export function decodeText(
  bytes: Uint8Array,
  { charset = '', webPage = false }: DecodeOptions = {},
): { text: string; encoding: string } {
  const encoding =
    getBOMEncoding(bytes) ??
    normalizeEncoding(charset) ??
    normalizeEncoding(detect(bytes, webPage)) ??
    'utf-8';
  return { text: legacyHookDecode(bytes, encoding), encoding };
}
