import type { Asker } from '../asker.ts';

interface Batch<Input, Output> {
  inputs: Input[];
  /** Callers that have not cancelled. */
  callers: number;
  controller: AbortController;
  outputs: Promise<Output[]>;
}

/** How long a batch gathers while another is on its way. It could not be sent sooner anyway. */
const GATHER_MS = 200;

/**
 * Joins calls made close together into one `load` of at most `max` inputs, which is cancelled when
 * all of its callers are.
 */
export function batching<Input, Output>(
  max: number,
  load: (inputs: Input[], asker: Asker) => Promise<Output[]>,
) {
  let open: Batch<Input, Output> | undefined;
  let loading = 0;

  function start({ caller }: Asker): Batch<Input, Output> {
    const inputs: Input[] = [];
    const controller = new AbortController();
    const gathered = new Promise((resolve) => setTimeout(resolve, loading > 0 ? GATHER_MS : 0));
    const outputs = gathered.then(() => {
      if (open?.inputs === inputs) open = undefined;
      loading++;
      return load(inputs, { signal: controller.signal, caller }).finally(() => loading--);
    });
    return { inputs, callers: 0, controller, outputs };
  }

  return async (input: Input, asker: Asker): Promise<Output | undefined> => {
    if (!open || open.inputs.length === max || open.controller.signal.aborted) open = start(asker);
    const [batch, { signal }] = [open, asker];
    const index = batch.inputs.push(input) - 1;
    const leave = () => --batch.callers === 0 && batch.controller.abort(signal.reason);
    batch.callers++;
    signal.addEventListener('abort', leave, { once: true });
    try {
      return (await batch.outputs)[index];
    } finally {
      signal.removeEventListener('abort', leave);
    }
  };
}
