import { isToolError, messageOf } from '../plugin/tool-error.ts';

export { glob } from '../catalog/patterns.ts';
export { isExactNumber, parseExactJson } from '../json/exact.ts';
export { ToolError, messageOf } from '../plugin/tool-error.ts';

/** What a worker sends its pool. */
export type WorkerMessage<Output> =
  { ready: true } | { output: Output } | { error: string; readable: boolean };

/**
 * Makes this process a worker of a `WorkerPool`. It gets one job at a time; input and output travel
 * as the pool's `serialization` says. A thrown `ToolError` stays a `ToolError`.
 */
export function serveJobs<Input, Output>(handle: (input: Input) => Output | Promise<Output>): void {
  const send = (message: WorkerMessage<Output>) => process.send?.(message);
  const run = async (input: Input) => {
    try {
      send({ output: await handle(input) });
    } catch (error) {
      const readable = isToolError(error);
      const stack = !readable && error instanceof Error ? error.stack : undefined;
      send({ error: stack ?? messageOf(error), readable });
    }
  };
  process.on('message', ({ input }: { input: Input }) => void run(input));
  process.on('disconnect', () => process.exit());
  send({ ready: true });
}
