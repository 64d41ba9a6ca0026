import { type Call, type Handles, ToolError, textPage } from '@plugdeck/core';

/** An answer is sent as text and as data, and both must fit one result. */
const PAGE = 12_000;

/** Hands out long answers in parts, so that none has to be asked for twice. */
export class Pages {
  private readonly handles: Handles<string>;

  constructor(handles: Handles<string>) {
    this.handles = handles;
  }

  first(call: Call, answer: string) {
    if (answer.length <= PAGE) return { answer };
    return pageOf(answer, this.handles.put(call, answer, answer.length * 2), 0);
  }

  next(call: Call, cursor: string) {
    const [, handle = '', offset] = /^([\w-]+)\.(\d+)$/.exec(cursor) ?? [];
    const answer = this.handles.get(call, handle);
    if (answer === undefined || Number(offset) >= answer.length) {
      throw new ToolError(
        'That cursor is unknown or has expired. The answer is still in its Dify conversation.',
      );
    }
    return pageOf(answer, handle, Number(offset));
  }
}

function pageOf(whole: string, handle: string, start: number): { answer: string; more?: string } {
  const { content: answer, end } = textPage(whole, start, PAGE);
  if (end === whole.length) return { answer };
  const left = whole.length - end;
  return {
    answer,
    more: `${left} more characters: call read_dify_answer with cursor "${handle}.${end}".`,
  };
}
