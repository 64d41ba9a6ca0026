import { ToolError } from '@plugdeck/core';
import type { Citation, DifyEvent } from './events.ts';
import { explainRefusal } from './refusals.ts';

const MAX_ANSWER = 1_000_000;
const MAX_FILES = 10;

/** One answer, put together from the events of any kind of chat app. */
export class Turn {
  taskId?: string;
  conversationId?: string;
  citations: Citation[] = [];
  /** The first few of `fileCount` files. */
  readonly files: string[] = [];
  fileCount = 0;
  readonly notes: string[] = [];
  /** What the app is doing, for progress reports. */
  activity = 'Waiting for the app';
  /** Dify has sent the whole answer. */
  answered = false;
  /** Dify has ended the task, well or badly. */
  ended = false;
  /** Why the workflow gave no answer. */
  failure?: string;
  #text = '';
  #fromAgent = false;
  #inWorkflow = false;

  /** Nothing more is to come. A chatflow reports its outcome apart from its answer. */
  get complete() {
    return this.answered && !this.#inWorkflow;
  }

  /** The answer, without the thinking that reasoning models put before it. */
  get answer() {
    const end = this.#text.trimStart().startsWith('<think>') ? this.#text.indexOf('</think>') : -1;
    return (end === -1 ? this.#text : this.#text.slice(end + '</think>'.length)).trim();
  }

  /** Takes in one event, and throws if it ends the turn without an answer. */
  hear(event: DifyEvent): void {
    this.taskId ||= event.task_id;
    this.conversationId ||= event.conversation_id;
    // Early versions sent errors without an `event` field.
    switch (event.event ?? (event.code && 'error')) {
      case 'agent_message':
        this.#fromAgent = true;
        return this.#write(this.#text, event);
      case 'message':
        // After its chunks, an agent repeats the whole answer.
        return this.#write(this.#fromAgent && event.answer ? '' : this.#text, event);
      case 'message_replace':
        return this.#write('', event);
      case 'message_file':
        if (event.url && event.belongs_to !== 'user' && ++this.fileCount <= MAX_FILES)
          this.files.push(event.url);
        return;
      case 'agent_thought':
        this.activity = event.tool ? `Using ${event.tool}` : 'Thinking';
        return;
      case 'node_started':
        this.activity = `Running ${event.data?.title ?? 'a step'}`;
        return;
      case 'workflow_started':
        this.#inWorkflow = true;
        return;
      case 'workflow_finished':
        return this.#finishWorkflow(event.data);
      case 'message_end':
        this.citations = event.metadata?.retriever_resources ?? [];
        this.answered = this.ended = true;
        return;
      case 'workflow_paused':
        return this.#fail('The app is paused until a person fills in its form in Dify.');
      case 'error':
        return this.#fail(explainRefusal(event));
    }
  }

  #write(before: string, { answer }: DifyEvent) {
    if (answer === undefined)
      throw new ToolError('Dify sent a part of the answer without its text.');
    this.#text = before + answer;
    if (this.#text.length > MAX_ANSWER)
      throw new ToolError('The answer is over 1,000,000 characters.');
    this.activity = `Received ${this.#text.length} characters`;
  }

  #finishWorkflow({ status, error }: DifyEvent['data'] = {}) {
    this.#inWorkflow = false;
    this.ended = true;
    if (status === 'partial-succeeded') this.notes.push('Some steps of the workflow failed.');
    if (status === 'stopped') this.failure = 'The run was stopped in Dify before it finished.';
    if (status === 'failed')
      this.failure = explainRefusal({ code: 'a failed workflow', message: error });
  }

  #fail(message: string): never {
    this.ended = true;
    this.failure = message;
    throw new ToolError(message);
  }
}
