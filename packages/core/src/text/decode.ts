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

const HEAD_BYTES = 4096;
const SAMPLE_BYTES = 65_536;
const STEP = 64;
// DOS, Mac and mainframe code pages are rare, and would win on short texts.
const { MODERN_WEB, LEGACY_ISO } = chardet.EncodingEra;

/**
 * What the detector is shown of a legacy text, and how. It weighs only the start, and the first accent
 * may be in the last row, so the ASCII before that is left out unless markup declares a charset there.
 */
function legacyInput(bytes: Uint8Array) {
  let at = 0;
  while (at < bytes.length && isAscii(bytes.subarray(at, at + STEP))) at += STEP;
  const start = Math.max(at - STEP, 0);
  const head = Buffer.from(bytes.subarray(0, HEAD_BYTES));
  const declares = /<(?:meta|\?xml)[^<>]*(?:charset|encoding)/i.test(head.toString('latin1'));
  // The extra byte tells it that the sample may end within a character.
  const rest = bytes.subarray(start, start + SAMPLE_BYTES + 1);
  return {
    sample: declares ? Buffer.concat([head.subarray(0, start), rest]) : rest,
    maxBytes: SAMPLE_BYTES,
    // It follows a declaration only among its candidates, and its "superset" of an ISO page moves letters.
    encodingEra: declares ? MODERN_WEB | LEGACY_ISO : MODERN_WEB,
    preferSuperset: !declares,
  };
}

function detect(bytes: Uint8Array, webPage: boolean): string {
  const { sample, ...options } = isUtf8(bytes)
    ? { sample: bytes, ...VALID_UTF8 }
    : legacyInput(bytes);
  const excludeEncodings = webPage ? ['utf-16-be', 'utf-16-le'] : null;
  const { encoding } = chardet.detect(sample, { ...options, excludeEncodings });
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
