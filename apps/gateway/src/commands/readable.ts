import { mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Content, Result } from '@plugdeck/core';

type Part = { text: string } | { blob: string; mimeType?: string };

// A terminal cannot show bytes, and base64 helps nobody.
function save(base64: string, mimeType = 'application/octet-stream') {
  const extension =
    /^(?:image|audio)\/([a-z\d]+)|\/(pdf)$/.exec(mimeType)?.slice(1).join('') ?? 'bin';
  const path = join(mkdtempSync(join(tmpdir(), 'plugdeck-')), `result.${extension}`);
  writeFileSync(path, base64, 'base64');
  return `[${mimeType} saved to ${path}]`;
}

const showPart = (part: Part) => ('text' in part ? part.text : save(part.blob, part.mimeType));

function showBlock(block: Content): string {
  if (block.type === 'text') return block.text;
  if (block.type === 'resource') return showPart(block.resource);
  if (block.type === 'resource_link') return `${block.name}: ${block.uri}`;
  return save(block.data, block.mimeType);
}

/** A result as text for a person. */
export function readable({ content, contents, messages, structuredContent }: Result): string {
  if (Array.isArray(contents)) return contents.map(showPart).join('\n\n');
  if (Array.isArray(messages)) {
    const label = (role: string) => (messages.length > 1 ? `[${role}]\n` : '');
    const show = (one: { role: string; content: Content }) =>
      label(one.role) + showBlock(one.content);
    return messages.map(show).join('\n\n');
  }
  if (Array.isArray(content) && content.length > 0) return content.map(showBlock).join('\n\n');
  return structuredContent === undefined ? '' : JSON.stringify(structuredContent, null, 2);
}
