import { type Call, ToolError } from '@plugdeck/core';
import { WorkerPool, WorkerStopped } from '@plugdeck/core/process';
import type { Answer, Question } from './answer.ts';

/** Child processes that calculate, so that no input can stall or exhaust the server. */
export function startPool(seconds: number) {
  const file = new URL('../dist/workers/calculator.js', import.meta.url);
  const pool = new WorkerPool<Question, Answer>({ file, serialization: 'json', spare: 4 });
  return {
    async ask(question: Question, { caller, signal }: Call): Promise<Answer> {
      try {
        return await pool.run(question, { caller, signal, timeoutMs: seconds * 1000 });
      } catch (error) {
        if (!(error instanceof WorkerStopped) || error.reason === 'busy') throw error;
        throw new ToolError(`${error.message} Use smaller numbers, matrices or fewer digits.`);
      }
    },
    close: () => pool.close(),
  };
}
