import { type DecodeOptions, decodeText } from '@plugdeck/core/decode';
import { ToolError } from '@plugdeck/core/worker';
import { ResultType, Sniffer } from 'encoding-sniffer/sniffer';

// oxlint-disable-next-line no-control-regex -- these are what it removes
const CONTROLS = /\r\n?|\x1b\[[\d;]{0,40}m|[\0-\x08\x0b-\x1f\x7f-\x9f]/g;
const KEPT_AS: Record<string, string> = { '\r\n': '\n', '\r': '\n', '\f': ' ', '\v': ' ' };

/** Text with LF line ends and no terminal colours or control characters but tabs. */
export const tidy = (text: string) => text.replace(CONTROLS, (control) => KEPT_AS[control] ?? '');

/** The charset that a page declares, in its header or else in a tag. */
export function charsetOfPage(bytes: Uint8Array, header?: string): string | undefined {
  // Browsers also heed a tag that comes after the standard's first 1,024 bytes.
  const sniffer = new Sniffer({ transportLayerEncodingLabel: header, maxBytes: 16_384 });
  sniffer.write(bytes);
  return sniffer.resultType === ResultType.DEFAULT ? undefined : sniffer.encoding;
}

/** Bytes as tidy text, if they are text at all. */
export function readText(bytes: Uint8Array, options?: DecodeOptions) {
  const { text, encoding } = decodeText(bytes, options);
  const sample = text.slice(0, 4096);
  const lost = sample.length - sample.replaceAll('\uFFFD', '').length;
  if (lost > sample.length / 4) {
    throw new ToolError(`It is not text in ${encoding}. Save it as UTF-8.`);
  }
  return { text: tidy(text), encoding };
}
