import { createHash } from 'node:crypto';
import { type Caller, type Deck, escapeMarkdown, structured } from '@plugdeck/core';
import * as z from 'zod';
import type { DifyApp } from '../app.ts';
import { converse } from '../converse.ts';
import type { Citation } from '../events.ts';
import type { Pages } from '../pages.ts';
import type { Turn } from '../turn.ts';

const MAX_CITATIONS = 10;

/** Stable, so that conversations outlive a restart; hashed, because an id may be an email address. */
const userOf = ({ id }: Caller) =>
  `plugdeck-${createHash('sha256').update(id).digest('hex').slice(0, 32)}`;

function shorten(text = '', length: number) {
  const line = text.replace(/\s+/g, ' ').trim();
  return line.length > length ? `${line.slice(0, length).replace(/[\ud800-\udbff]$/, '')}…` : line;
}

const cite = ({ document_name, dataset_name, score, content }: Citation) => ({
  document: shorten(document_name, 100),
  knowledge_base: shorten(dataset_name, 50),
  score,
  excerpt: shorten(content, 200),
});

function present(turn: Turn, page: { answer: string; more?: string }) {
  const { conversationId, files } = turn;
  const citations = turn.citations.slice(0, MAX_CITATIONS).map(cite);
  const notes = [...turn.notes];
  if (page.answer === '') notes.push('The app answered with no text.');
  if (turn.citations.length > MAX_CITATIONS) {
    notes.push(`These are the first ${MAX_CITATIONS} of ${turn.citations.length} citations.`);
  }
  if (turn.fileCount > files.length) {
    notes.push(`These are the first ${files.length} of ${turn.fileCount} files.`);
  }
  const sources = citations.map(
    ({ document, knowledge_base, excerpt }, index) =>
      `${index + 1}. ${escapeMarkdown(`${document} (${knowledge_base}): ${excerpt}`)}`,
  );
  const parts = [
    page.answer,
    page.more,
    sources.length > 0 && `Citations:\n${sources.join('\n')}`,
    files.length > 0 && `Files:\n${files.join('\n')}`,
    ...notes,
    conversationId && `conversation_id: ${conversationId}`,
  ];
  const data = { ...page, conversation_id: conversationId, citations, files, notes };
  return structured(parts.filter(Boolean).join('\n\n'), data);
}

/** The tool that talks to one app. */
export function addGenerate(deck: Deck, app: DifyApp, pages: Pages) {
  const { tool, description, inputs: defaults, timeoutMs } = app.settings;
  deck.addTool({
    name: tool,
    description,
    keywords: 'dify ask chat agent knowledge',
    // It adds to a conversation and spends credit, and an agent may use tools of its own.
    effect: 'write',
    // Later than the request's own deadline, whose error says more.
    timeoutMs: timeoutMs + 15_000,
    parameters: z.object({
      message: z
        .string()
        .regex(/\S/, 'Write a message')
        .max(200_000)
        .describe('What to ask the app'),
      // An id that Dify cannot know can start a stream that never ends.
      conversation_id: z
        .guid('Pass the conversation_id of an earlier answer, or leave it out')
        .optional()
        .describe('From an earlier answer, to continue it. Omit to start anew'),
      inputs: z
        .looseObject({})
        .optional()
        .describe("Values for the app's input variables, if it has any"),
    }),
    async execute({ message, conversation_id, inputs }, call) {
      const sent = {
        query: message,
        conversation_id,
        inputs: { ...defaults, ...inputs },
        user: userOf(call.caller),
      };
      const turn = await converse(app, sent, call, deck.log);
      return present(turn, pages.first(call, turn.answer));
    },
  });
}
