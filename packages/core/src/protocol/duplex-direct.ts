import {
  type JSONRPCRequest,
  type RequestId,
  type Transport,
  classifyInboundRequest,
} from '@modelcontextprotocol/server';
import type { Kernel } from '../kernel/kernel.ts';
import type { Caller } from '../plugin/call.ts';
import { type Started, callDirectly, isPlain } from './direct.ts';

/** The direct route on a two-way channel that has settled on 2026-07-28. */
export class DirectCalls {
  readonly #open = new Map<unknown, { cancel?: () => void; started?: Started }>();
  private readonly kernel: Kernel;
  private readonly caller: Caller;
  private readonly transport: Transport;

  constructor(kernel: Kernel, caller: Caller, transport: Transport) {
    this.kernel = kernel;
    this.caller = caller;
    this.transport = transport;
  }

  /** Takes a request, or says that it is the SDK's. `toSdk` may still get it later. */
  take(message: JSONRPCRequest, toSdk: () => void): boolean {
    const { kernel, caller } = this;
    const { id } = message;
    if (!isPlain(kernel, message)) return false;
    if (classifyInboundRequest({ httpMethod: 'POST', body: message }).kind !== 'modern')
      return false;
    const call: { cancel?: () => void; started?: Started } = {};
    // A cancelled request gets no answer, and its id may have been used again.
    const isOpen = () => this.#open.get(id) === call;
    this.#open.set(id, call);
    const running = callDirectly(kernel, message, {
      caller,
      onCancel: (cancel) => (isOpen() ? (call.cancel = cancel) : cancel()),
      answer: (result) => {
        if (isOpen() && this.#open.delete(id))
          void this.transport.send({ jsonrpc: '2.0', id, result });
      },
      handOver: (started) => {
        call.started = started;
        if (isOpen()) toSdk();
      },
    });
    if (!running) this.#open.delete(id);
    return running !== undefined;
  }

  /** The run of a request that was handed over. */
  readonly started = (id: RequestId): Started | undefined => {
    const started = this.#open.get(id)?.started;
    if (started) this.#open.delete(id);
    return started;
  };

  cancel(id: unknown): void {
    const call = this.#open.get(id);
    // Once handed over, it is the SDK's to cancel, and must still be found there.
    if (call?.started) return;
    this.#open.delete(id);
    call?.cancel?.();
  }

  close(): void {
    for (const id of this.#open.keys()) this.cancel(id);
  }
}
