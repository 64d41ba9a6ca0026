import { randomInt } from 'node:crypto';
import { type ElicitRequest, ProtocolErrorCode, isSpecType } from '@modelcontextprotocol/server';
import { type Call, ToolError } from '@plugdeck/core';
import type { Kernel } from '@plugdeck/core/host';
import { Flight, type Traffic } from './flight.ts';
import type { Incoming, Link } from './link.ts';
import type { Fields } from './wire/wire.ts';

const MOST_PARKED = 1000;
const MOST_CANCELLED = 1000;
// A server need not obey a cancellation, so for this long it may still speak of that call.
const CANCELLED_MS = 60_000;

const UNCLEAR =
  'Plugdeck cannot tell which call this question belongs to, so it asked nobody. ' +
  'Call again when no other call of this server is running.';

// Python's servers send forms that the specification does not allow, as for an optional field, and
// many clients show them. The client that gets one is its judge.
const isElicitation = (request: Pick<Incoming, 'method' | 'params'>): request is ElicitRequest =>
  request.method === 'elicitation/create' && typeof request.params.message === 'string';

/** Takes what a server says during calls to the caller that it is meant for, and to no other. */
export class Switchboard implements Traffic {
  readonly #parked = new Map<number, { flight: Flight; timer: NodeJS.Timeout }>();
  /** When each caller last cancelled a call, oldest first. */
  readonly #cancelled = new Map<string, number>();
  private readonly name: string;
  private readonly kernel: Kernel;

  constructor(name: string, kernel: Kernel) {
    this.name = name;
    this.kernel = kernel;
  }

  park(flight: Flight): number {
    if (this.#parked.size >= MOST_PARKED) this.#makeRoom();
    // A key must not name another flight after this server's settings are reloaded.
    const key = randomInt(2 ** 48 - 1);
    const expire = () => this.#drop(key, 'The question was not answered in time.');
    this.#parked.set(key, {
      flight,
      timer: setTimeout(expire, this.kernel.limits.questionSeconds * 1000).unref(),
    });
    return key;
  }

  /** Continues a parked flight. It is never started again: it may have done half of its work. */
  resume(key: number, call: Call): Promise<Fields> {
    const flight = this.#take(key);
    if (flight) return flight.join(call);
    throw new ToolError('The call that asked this has expired. It was not run again.');
  }

  cancelled({ caller }: Flight): void {
    this.#cancelled.delete(caller);
    this.#cancelled.set(caller, performance.now());
    if (this.#cancelled.size > MOST_CANCELLED)
      this.#cancelled.delete([...this.#cancelled.keys()][0] ?? '');
  }

  /** Handles a question, progress or a log message. */
  hear(message: Incoming, link: Link): void {
    const { id, method, params } = message;
    if (id !== undefined) return this.#question(id, message, link);
    if (method === 'notifications/cancelled') {
      const { requestId } = params;
      if (typeof requestId !== 'string' && typeof requestId !== 'number') return;
      for (const flight of flightsOn(link)) flight.withdraw(requestId);
    } else if (isSpecType.ProgressNotification(message)) {
      const { progressToken, progress, total, message: words } = message.params;
      const flight = link.waiters.get(Number(progressToken));
      if (flight instanceof Flight) flight.call?.progress(progress, total, words);
    } else if (isSpecType.LoggingMessageNotification(message)) {
      const { level, data, logger } = message.params;
      const call = this.#sourceOf(message, link)?.call ?? this.#soleClient();
      if (call) call.log(level, data, logger);
      else
        this.kernel
          .logFor(this.name)
          [/^(?:debug|info|notice)$/.test(level) ? 'debug' : 'warn']('It logged', { data });
    }
  }

  /** Cancels the parked flights, which nobody can come back to. */
  close(): void {
    for (const key of this.#parked.keys()) this.#drop(key, 'The server was stopped.');
  }

  #take(key: number) {
    const { flight, timer } = this.#parked.get(key) ?? {};
    clearTimeout(timer);
    this.#parked.delete(key);
    return flight;
  }

  #drop(key: number, why: string) {
    const flight = this.#take(key);
    if (!flight?.call) flight?.cancel(why);
  }

  /** Drops the oldest flight of the caller who has parked the most. */
  #makeRoom() {
    const held = new Map<string, number>();
    for (const { flight } of this.#parked.values())
      held.set(flight.caller, (held.get(flight.caller) ?? 0) + 1);
    const most = Math.max(...held.values());
    for (const [key, { flight }] of this.#parked) {
      if (held.get(flight.caller) === most) return this.#drop(key, 'Too many questions are open.');
    }
  }

  #soleClient() {
    const { soleClient } = this.kernel;
    return soleClient && this.kernel.facts(soleClient.caller).plugins.includes(this.name)
      ? soleClient
      : undefined;
  }

  #question(id: string | number, message: Incoming, link: Link) {
    const request = { method: message.method, params: message.params };
    if (request.method === 'ping') return link.respond(id, {});
    if (link.modern || !(isElicitation(request) || isSpecType.CreateMessageRequest(request))) {
      return link.refuse(
        id,
        `Plugdeck cannot pass on this ${request.method}.`,
        ProtocolErrorCode.MethodNotFound,
      );
    }
    const flight = this.#sourceOf(message, link);
    if (flight) flight.ask(id, request);
    else link.refuse(id, UNCLEAR);
  }

  /** The one flight that a message can come from. Only Streamable HTTP says which that is. */
  #sourceOf({ during }: Incoming, link: Link): Flight | undefined {
    if (during !== undefined) {
      const flight = link.waiters.get(during);
      return flight instanceof Flight ? flight : undefined;
    }
    const flights = flightsOn(link);
    // One that waits for an answer is quiet. That is a guess, so it may only choose within a caller.
    const [source, ...rivals] =
      flights.length > 1 ? flights.filter(({ asking }) => !asking) : flights;
    if (!source || rivals.length > 0 || flights.some(({ caller }) => caller !== source.caller))
      return undefined;
    const since = performance.now() - CANCELLED_MS;
    const haunted = [...this.#cancelled].some(
      ([caller, at]) => at > since && caller !== source.caller,
    );
    return haunted ? undefined : source;
  }
}

const flightsOn = (link: Link) => [...link.waiters.values()].filter((one) => one instanceof Flight);
