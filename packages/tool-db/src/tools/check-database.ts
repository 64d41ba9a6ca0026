import { type Deck, ToolError, perSource } from '@plugdeck/core';
import * as z from 'zod';
import { tryIndexes } from '../diagnosis/index-trial.ts';
import { diagnose } from '../diagnosis/report.ts';
import type { Source } from '../source.ts';
import { deadlineMs, pickSource } from '../sources.ts';
import * as argument from './arguments.ts';
import { tool } from './tool.ts';

function parametersFor(sources: readonly Source[]) {
  const postgres = sources.filter(({ kind }) => kind === 'postgres');
  const all = z.object({
    source: argument.source(sources),
    query: argument.statement
      .optional()
      .describe(
        'PostgreSQL with hypopg: instead of the report, show what indexes would do to this query',
      ),
    params: argument.params(postgres),
    indexes: z
      .array(z.string().max(2000))
      .max(20)
      .optional()
      .describe(
        'CREATE INDEX statements to try on query, without creating them. Default: search for some',
      ),
  });
  const listed: z.ZodType<z.output<typeof all>> =
    postgres.length > 0 ? all : all.pick({ source: true });
  return listed;
}

/** Adds `check_database`, if any source is a database. */
export function addCheckDatabase(deck: Deck, sources: readonly Source[]): void {
  if (sources.every(({ kind }) => kind === 'files')) return;
  deck.addTool(
    perSource(sources, (allowed) =>
      tool({
        name: 'check_database',
        title: 'Diagnose a database',
        description:
          'Find what is slow or unhealthy in a database: slowest queries, locks, unused, duplicate and invalid indexes, vacuum, sequences near their end. Says what it could not see.',
        keywords: 'health performance tuning bloat missing index advisor',
        markdown: true,
        effect: 'read',
        timeoutMs: deadlineMs(allowed),
        parameters: parametersFor(allowed),
        execute({ source: name, query, params = [], indexes = [] }, call) {
          const source = pickSource(allowed, name);
          if (query) return tryIndexes(source, { query, params, indexes }, call);
          if (indexes.length > 0)
            throw new ToolError('Pass query too, to try these indexes on it.');
          return diagnose(source, call);
        },
      }),
    ),
  );
}
