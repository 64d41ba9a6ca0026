import { createReadStream } from 'node:fs';
import { extname } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { type Deck, ToolError, perSource } from '@plugdeck/core';
import type { Source } from '../source.ts';
import { MEDIA_TYPES } from './formats.ts';
import type { ExportStore } from './store.ts';

// In base64, this still fits the default limit of one result.
const WHOLE_BYTES = 16_000_000;
const PART_BYTES = 4_000_000;

/** In how many parts a file of this size is read, if it is too large for one read. */
export const partsOf = (bytes: number): number | undefined =>
  bytes > WHOLE_BYTES ? Math.ceil(bytes / PART_BYTES) : undefined;

/** How to fetch a file in parts. */
export const partsAdvice = (bytes: number): string =>
  `It is too large for one read: add ?part=1 to ?part=${partsOf(bytes)} to its URI, and join the bytes.`;

/** Lets each caller read its own exports. */
export function addExportResource(
  deck: Deck,
  sources: readonly Source[],
  store: ExportStore,
): void {
  deck.addResource(
    perSource(sources, (allowed) => ({
      name: 'database_export',
      uriTemplate: 'db://{source}/exports/{file}{?part}',
      description: 'A file that export_query made for you.',
      async load({ source = '', file = '', part }, { caller }, uri) {
        const found =
          allowed.some(({ name }) => name === source) && (await store.find(caller, source, file));
        if (!found) return undefined;
        if (!part && partsOf(found.size)) throw new ToolError(partsAdvice(found.size));
        const start = (Number(part) - 1) * PART_BYTES;
        if (part && !(/^[1-9]\d*$/.test(part) && start < found.size)) return undefined;
        const range = part ? { start, end: start + PART_BYTES - 1 } : {};
        const bytes = await buffer(createReadStream(found.path, range));
        const format = extname(file).slice(1);
        const mimeType = new Map(Object.entries(MEDIA_TYPES)).get(format);
        // A part may end inside a character.
        const isText = !part && (format === 'csv' || format === 'json');
        const body = isText ? { text: bytes.toString() } : { blob: bytes.toString('base64') };
        return { contents: [{ uri, mimeType, ...body }] };
      },
    })),
  );
}
