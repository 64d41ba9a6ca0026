import { ToolError } from '@plugdeck/core';
import * as z from 'zod';

// Self-hosted versions vary, so a field of another type counts as absent.
const words = z.string().optional().catch(undefined);

const citation = z.object({
  dataset_name: words,
  document_name: words,
  content: words,
  score: z.number().optional().catch(undefined),
});

const event = z.object({
  event: words,
  task_id: words,
  conversation_id: words,
  answer: words,
  code: words,
  message: words,
  tool: words,
  url: words,
  belongs_to: words,
  data: z.object({ title: words, status: words, error: words }).optional().catch(undefined),
  metadata: z
    .object({ retriever_resources: z.array(citation).nullish() })
    .optional()
    .catch(undefined),
});

/** One event of a chat stream, with the fields that matter here. */
export type DifyEvent = z.output<typeof event>;

/** A passage of a knowledge base that an answer drew on. */
export type Citation = z.output<typeof citation>;

/** Reads an event's data. Skipping a damaged one would silently drop part of the answer. */
export function readEvent(data: string): DifyEvent {
  try {
    return event.parse(JSON.parse(data));
  } catch {
    throw new ToolError('Dify sent a damaged event, so the answer is incomplete.');
  }
}
