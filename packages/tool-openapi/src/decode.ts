import { isUtf8 } from 'node:buffer';

/** Whether bytes are plainly text. A NUL means UTF-16, or no text at all. */
export const isPlainUtf8 = (bytes: Uint8Array) => isUtf8(bytes) && !bytes.includes(0);

/** Bytes as text. Nearly all are UTF-8, and do not wait for the large decoder to load. */
export async function decode(bytes: Uint8Array, contentType?: string | null): Promise<string> {
  const charset = /charset="?([\w-]+)/i.exec(contentType ?? '')?.[1];
  if (isPlainUtf8(bytes)) return new TextDecoder().decode(bytes);
  return (await import('@plugdeck/core/decode')).decodeText(bytes, { charset }).text;
}
