import { type Deck, perSource } from '@plugdeck/core';
import * as z from 'zod';
import { describe } from '../schema/describe.ts';
import type { Source } from '../source.ts';
import { deadlineMs, pickSource } from '../sources.ts';
import * as argument from './arguments.ts';
import { tool } from './tool.ts';

/** Adds `describe_database`. */
export function addDescribeDatabase(deck: Deck, sources: readonly Source[]): void {
  deck.addTool(
    perSource(sources, (allowed) =>
      tool({
        name: 'describe_database',
        title: 'Describe a database',
        description:
          'Show tables and views with their columns, types, keys, indexes, comments and SQL. Use it before writing SQL. A large schema is listed by name: then pass table or filter.',
        keywords: 'schema structure',
        markdown: true,
        effect: 'read',
        timeoutMs: deadlineMs(allowed),
        parameters: z.object({
          source: argument.source(allowed),
          table: z
            .string()
            .max(500)
            .optional()
            .describe('One table or view, as name or schema.name'),
          filter: z
            .string()
            .max(500)
            .optional()
            .describe('Only tables with this in their name, a column or a comment'),
          offset: z
            .int()
            .min(0)
            .max(1_000_000)
            .optional()
            .describe('To go on in a long answer, default 0'),
        }),
        execute: ({ source, ...scope }, call) => describe(pickSource(allowed, source), scope, call),
      }),
    ),
  );
}
