import type { ElicitRequestFormParams, ElicitResult } from '@modelcontextprotocol/client';
import { Store } from '../store.ts';

/** Something that a running call asks the user. */
export interface Question extends ElicitRequestFormParams {
  id: number;
  /** The name of the entry that asks. */
  from: string;
  answer(result: ElicitResult): void;
}

/** The questions that wait for an answer, oldest first. */
export const questions = new Store<Question[]>([]);

let asked = 0;

/** Puts a question to the user. `signal` withdraws it. */
export function ask(from: string, params: ElicitRequestFormParams, signal: AbortSignal) {
  return new Promise<ElicitResult>((resolve) => {
    const id = asked++;
    const answer = (result: ElicitResult) => {
      questions.set(questions.get().filter((open) => open.id !== id));
      resolve(result);
    };
    signal.addEventListener('abort', () => answer({ action: 'cancel' }));
    questions.set([...questions.get(), { ...params, id, from, answer }]);
  });
}
