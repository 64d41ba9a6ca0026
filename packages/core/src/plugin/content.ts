import type { ContentBlock, ResourceLink } from '@modelcontextprotocol/server';

const BRAND = Symbol.for('plugdeck.Content');

/** One part of a result, built by `text`, `image`, `audio`, `resource` or `resourceLink`. */
export type Content = ContentBlock & { readonly [BRAND]: true };

// The brand tells content from a JSON answer that happens to have a `type` field.
const brand = (block: ContentBlock): Content => ({ ...block, [BRAND]: true });

/** Whether a helper built this value. */
export function isContent(value: unknown): value is Content {
  return typeof value === 'object' && value !== null && BRAND in value;
}

/** Bytes as the protocol carries them. A string is taken to be base64 already. */
export function base64(data: Uint8Array | string): string {
  if (typeof data === 'string') return data;
  return Buffer.from(data.buffer, data.byteOffset, data.byteLength).toString('base64');
}

/** Plain text or Markdown. */
export const text = (value: string): Content => brand({ type: 'text', text: value });

/** A picture, from bytes or base64. */
export const image = (data: Uint8Array | string, mimeType: string): Content =>
  brand({ type: 'image', data: base64(data), mimeType });

/** A sound, from bytes or base64. */
export const audio = (data: Uint8Array | string, mimeType: string): Content =>
  brand({ type: 'audio', data: base64(data), mimeType });

/** A resource embedded in the result: text, or bytes. */
export function resource(uri: string, body: string | Uint8Array, mimeType?: string): Content {
  const data = typeof body === 'string' ? { text: body } : { blob: base64(body) };
  return brand({ type: 'resource', resource: { uri, mimeType, ...data } });
}

/** A pointer to a resource that the client can read later. */
export const resourceLink = (link: Omit<ResourceLink, 'type'>): Content =>
  brand({ type: 'resource_link', ...link });

/**
 * The same answer twice: for reading, and as data. Some clients show the model only one of the two,
 * so each must be complete.
 */
export function structured<Data>(readable: string | Content[], data: Data) {
  const content: ContentBlock[] = typeof readable === 'string' ? [text(readable)] : readable;
  return { content, structuredContent: data };
}
