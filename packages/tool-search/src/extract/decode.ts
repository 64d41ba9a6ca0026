import { ToolError } from '@plugdeck/core/worker';
import { decodeBuffer } from 'encoding-sniffer';

// oxlint-disable-next-line no-control-regex -- these are what it removes
const CONTROLS = /\x1b\[[\d;]{0,40}m|[\0-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]/g;

/** Text with LF line ends and no terminal colours or control characters but tabs. */
export const tidy = (text: string) => text.replace(/\r\n?/g, '\n').replace(CONTROLS, '');

/** Bytes as tidy text. A byte order mark beats `charset`; without one, a `<meta>` tag is heard. */
export function decode(bytes: Uint8Array, charset?: string, sniffedBytes = 16_384): string {
  const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  const options = { defaultEncoding: 'utf-8', transportLayerEncodingLabel: charset };
  return tidy(decodeBuffer(buffer, { ...options, maxBytes: sniffedBytes }));
}

/** Like `decode`, for bytes that only claim to be text. */
export function decodeText(bytes: Uint8Array, charset = 'utf-8'): string {
  // Only a byte order mark can overrule the charset here.
  const text = decode(bytes, charset, 3);
  const sample = text.slice(0, 4096);
  const lost = sample.length - sample.replaceAll('\uFFFD', '').length;
  if (lost > sample.length / 4) {
    throw new ToolError(`It is not text in ${charset}. Save it as UTF-8.`);
  }
  return text;
}
