import { type Deck, ToolError, perSource } from '@plugdeck/core';
import * as z from 'zod';
import { PAGE_ROWS, type Pages } from '../results/pages.ts';
import type { Source } from '../source.ts';
import { deadlineMs, pickSource } from '../sources.ts';
import { TABLE_VIEW } from '../table-view.ts';
import * as argument from './arguments.ts';
import { tool } from './tool.ts';

/** Adds `query_database`. */
export function addQueryDatabase(deck: Deck, sources: readonly Source[], pages: Pages): void {
  deck.addTool(
    perSource(sources, (allowed) =>
      tool({
        name: 'query_database',
        title: 'Query a database',
        description: `Run one read-only SQL statement (SELECT, EXPLAIN and the like) and get exact values, a page at a time. Use describe_database first to learn the schema. Sources: ${argument.labels(allowed)}.`,
        keywords: 'select rows read',
        markdown: true,
        view: TABLE_VIEW,
        effect: 'read',
        timeoutMs: deadlineMs(allowed),
        parameters: z.object({
          query: argument.statement.optional().describe('The SQL. Required unless cursor is given'),
          params: argument.params(allowed),
          source: argument.source(allowed),
          limit: z
            .int()
            .min(1)
            .max(1000)
            .optional()
            .describe(`Rows per page, 1 to 1000, default ${PAGE_ROWS}`),
          cursor: argument.cursor,
        }),
        execute({ query, params = [], source, limit, cursor }, call) {
          if (cursor) return pages.next(call, allowed, cursor, { source, sql: query }, limit);
          if (!query) throw new ToolError('Pass query, or the cursor of an earlier result.');
          return pages.first(call, pickSource(allowed, source), query, params, limit);
        },
      }),
    ),
  );
}
