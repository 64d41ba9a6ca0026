import { type DecodeOptions, decodeText } from '@plugdeck/core/decode';
import { ToolError } from '@plugdeck/core/worker';

// oxlint-disable-next-line no-control-regex -- these are what it removes
const CONTROLS = /\r\n?|\x1b\[[\d;]{0,40}m|[\0-\x08\x0b-\x1f\x7f-\x9f]/g;
const KEPT_AS: Record<string, string> = { '\r\n': '\n', '\r': '\n', '\f': ' ', '\v': ' ' };

/** Text with LF line ends and no terminal colours or control characters but tabs. */
export const tidy = (text: string) => text.replace(CONTROLS, (control) => KEPT_AS[control] ?? '');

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
