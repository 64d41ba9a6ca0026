import type { Deck } from '@plugdeck/core';
import type { Api } from '../api.ts';
import type { Operation } from '../operation.ts';

// So that the request's own deadline, which explains itself, comes first.
const GRACE_MS = 2000;

export function addOperation(deck: Deck, api: Api, base: string, operation: Operation) {
  const { name, title, description, keywords, effect, inputSchema, method } = operation;
  deck.addTool({
    name,
    title,
    description,
    keywords,
    effect,
    annotations: method === 'PUT' || method === 'DELETE' ? { idempotentHint: true } : undefined,
    parameters: inputSchema,
    exactNumbers: true,
    timeoutMs: api.settings.timeoutSeconds * 1000 + GRACE_MS,
    execute: (args, call) => api.call(base, operation, args, call),
  });
}
