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

function detect(bytes: Uint8Array, webPage: boolean): string {
  // The detector weighs only the start, and the first accent may be in the last row.
  const accent = bytes.findIndex((byte) => byte > 127);
  const { encoding } = chardet.detect(bytes.subarray(Math.max(accent - (accent % 2) - 64, 0)), {
    // DOS, Mac and mainframe code pages are rare, and would win on short texts.
    encodingEra: chardet.EncodingEra.MODERN_WEB,
    preferSuperset: true,
    excludeEncodings: webPage ? ['utf-16-be', 'utf-16-le'] : null,
  });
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
