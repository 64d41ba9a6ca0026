import { type Deck, perSource, resourceLink, structured, text } from '@plugdeck/core';
import * as z from 'zod';
import type { Config } from '../config.ts';
import { Exporter } from '../export/exporter.ts';
import { MEDIA_TYPES } from '../export/formats.ts';
import { addExportResource, partsAdvice, partsOf } from '../export/resource.ts';
import { ExportStore } from '../export/store.ts';
import { remarksOn } from '../results/pages.ts';
import type { Source } from '../source.ts';
import { deadlineMs, pickSource } from '../sources.ts';
import { EXPORT_WORKER } from '../worker-files.ts';
import * as argument from './arguments.ts';
import { tool } from './tool.ts';

const SWEEP_MS = 60_000;
// The source limits the statement. Turning its rows into a workbook or Parquet comes after that.
const CONVERT_MS = 900_000;

/** Adds `export_query`, and the resource that serves its files. */
export function addExportQuery(deck: Deck, sources: readonly Source[], config: Config): void {
  const { exportFolder, exportBytes: bytes, exportHours: hours } = config;
  const store = new ExportStore({
    folder: exportFolder && deck.resolvePath(exportFolder),
    bytes,
    hours,
  });
  const exporter = new Exporter(store, EXPORT_WORKER);
  // A handle cannot be guessed, and leads other replicas to the one that has the file.
  const ids = deck.handles<null>();
  const sweep = () =>
    store
      .sweep()
      .catch((error: unknown) => deck.log.warn('Old exports could not be deleted', { error }));
  const timer = setInterval(() => void sweep(), SWEEP_MS).unref();
  deck.onClose(() => {
    clearInterval(timer);
    exporter.close();
  });

  addExportResource(deck, sources, store);
  deck.addTool(
    perSource(sources, (allowed) =>
      tool({
        name: 'export_query',
        title: 'Export a query',
        description: 'Save the whole result of a read-only query as a new file, past the row cap.',
        keywords: 'download csv excel spreadsheet parquet json',
        effect: 'read',
        timeoutMs: deadlineMs(allowed) + CONVERT_MS,
        parameters: z.object({
          query: argument.statement.describe('The SQL'),
          params: argument.params(allowed),
          source: argument.source(allowed),
          format: z.enum(['csv', 'xlsx', 'parquet', 'json']).default('csv').describe('Default csv'),
        }),
        async execute({ query: sql, params = [], source: sourceName, format }, call) {
          const source = pickSource(allowed, sourceName);
          const id = ids.put(call, null, 0);
          const { name, snapshot, ...file } = await exporter.run(
            { id, source, sql, params, format },
            call,
          );
          const uri = `db://${source.name}/exports/${name}`;
          const path = call.caller.local ? file.path : undefined;
          const [rows, parts, escaped] = [
            snapshot.returned,
            partsOf(file.bytes),
            snapshot.spooled?.escaped,
          ];
          const note = [
            `Exported ${rows} row(s), ${file.bytes} bytes, as ${uri}`,
            path && `The file is ${path}`,
            parts && !path && partsAdvice(file.bytes),
            `It is deleted after ${hours} hours.`,
            escaped &&
              `${escaped} value(s) that a spreadsheet would run as a formula now begin with '. The other formats keep them unchanged.`,
            ...remarksOn(snapshot),
            source.warning,
          ]
            .filter(Boolean)
            .join('\n');
          const link = resourceLink({ uri, name, mimeType: MEDIA_TYPES[format], size: file.bytes });
          return structured([text(note), link], {
            rows,
            bytes: file.bytes,
            uri,
            path,
            parts,
            note,
          });
        },
      }),
    ),
  );
}
