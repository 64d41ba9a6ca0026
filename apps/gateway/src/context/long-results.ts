import type { CallToolResult, ContentBlock } from '@modelcontextprotocol/server';
import {
  type Deck,
  type Handles,
  type Invocation,
  type Remove,
  type Result,
  ToolError,
} from '@plugdeck/core';
import { type Kernel, isFor } from '@plugdeck/core/host';
import * as z from 'zod';
import { matchesIn, pageOf } from './pages.ts';

const parameters = z.object({
  handle: z.string().trim(),
  offset: z.number().min(0).transform(Math.floor).optional().describe('Character to start at'),
  search: z.string().optional().describe('Text to find, in any case'),
});

function textOf(block: ContentBlock): string | undefined {
  if (block.type === 'text') return block.text;
  if (block.type !== 'resource' || !('text' in block.resource)) return undefined;
  return `${block.resource.uri}:\n${block.resource.text}`;
}

/** Keeps whole the text of a tool result that is too long, and serves it through `read_result`. */
export class LongResults {
  readonly #kept: Handles<string>;
  #limit = Infinity;
  #removeTool?: Remove;
  private readonly deck: Deck;
  private readonly kernel: Kernel;

  constructor(deck: Deck, kernel: Kernel) {
    this.deck = deck;
    this.kernel = kernel;
    this.#kept = deck.handles();
    deck.use((invocation, next) => next().then((result) => this.#shorten(invocation, result)));
  }

  /** Characters of text in one result. */
  set limit(characters: number) {
    this.#limit = characters;
    if (characters < Infinity) this.#removeTool ??= this.#addTool();
    else {
      this.#removeTool?.();
      this.#removeTool = undefined;
    }
  }

  #addTool() {
    return this.deck.addTool({
      name: 'read_result',
      description: 'Read on in, or search, a tool result that was cut short and gave a handle.',
      effect: 'read',
      auxiliary: true,
      parameters,
      execute: ({ handle, offset = 0, search }, call) => {
        const text = this.#kept.get(call, handle);
        if (text === undefined) {
          throw new ToolError(
            'No result has this handle, or it has expired. If it is safe to, call the tool again.',
          );
        }
        if (offset >= text.length)
          throw new ToolError(`The result has only ${text.length} characters.`);
        if (search) return matchesIn(text, search, offset, this.#limit);
        return { content: pageOf(text, handle, offset, this.#limit) };
      },
    });
  }

  #shorten({ entry, call }: Invocation, result: Result): Result {
    if (entry.kind !== 'tool' || !Array.isArray(result?.content)) return result;
    const { content, structuredContent: data } = result as CallToolResult;
    let length = 0;
    for (const block of content) length += textOf(block)?.length ?? 0;
    if (length <= this.#limit) return result;

    const tool = this.kernel.catalog.inScope(entry.scope).tools.get(entry.name);
    // Its answers go to a view, which cannot read on.
    if (tool && !isFor('model', tool.listed)) return result;

    const texts = content.flatMap((block) => textOf(block) ?? []);
    // Data with an output schema, or for a view, must arrive whole. Any other would undo the cut.
    const forView = call.can('apps') && tool?.viewUri !== undefined;
    const json =
      tool?.listed.outputSchema || forView || data === undefined ? '' : JSON.stringify(data);
    const moves = json.length > this.#limit;
    if (moves && !texts.includes(json)) texts.push(json);
    const text = texts.join('\n\n');
    if (text.length * 2 + 100 > this.kernel.limits.handleBytes) return result;

    const handle = this.#kept.put(call, text, text.length * 2);
    const others = content.filter((block) => textOf(block) === undefined);
    const shortened = { ...result, content: [...pageOf(text, handle, 0, this.#limit), ...others] };
    return moves ? { ...shortened, structuredContent: undefined } : shortened;
  }
}
