import { type Call, type Handles, ToolError, textPage } from '@plugdeck/core';

/** Characters in one result. With its notes, it stays under what every client shows. */
export const PAGE = 30_000;

/** Keeps long answers, so that reading on never sends a request again. */
export class Pages {
  readonly #handles: Handles<string>;

  constructor(handles: Handles<string>) {
    this.#handles = handles;
  }

  /** The start of a long answer, and how to get the rest. */
  first(call: Call, answer: string): string[] {
    return pageOf(answer, this.#handles.put(call, answer, answer.length * 2), 0);
  }

  next(call: Call, cursor: string): string[] {
    const [handle = '', offset] = cursor.split('.');
    const answer = this.#handles.get(call, handle);
    if (answer !== undefined && /^\d+$/.test(offset ?? '') && Number(offset) < answer.length) {
      return pageOf(answer, handle, Number(offset));
    }
    throw new ToolError(
      'That cursor is unknown or has expired. If it is safe to, call the API again.',
    );
  }
}

function pageOf(answer: string, handle: string, offset: number) {
  const { content, start, end, next } = textPage(answer, offset, PAGE);
  const more = next ? ` For more, call read_api_answer with cursor "${handle}.${next}".` : '';
  return [content, `Characters ${start} to ${end} of ${answer.length}.${more}`];
}
