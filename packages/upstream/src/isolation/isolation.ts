import { hash } from 'node:crypto';
import { setTimeout as delay } from 'node:timers/promises';
import { type Caller, fillCallerValues } from '@plugdeck/core';
import type { Kernel, Scopes } from '@plugdeck/core/host';
import { type Lock, approvalOf } from '../lock.ts';
import { NameTable } from '../name-table.ts';
import { namePrefix } from '../names.ts';
import { FIRST_LIST_MS, callerValuesOf } from '../settings.ts';
import { UpstreamError } from '../transport/transport.ts';
import type { Callers } from './callers.ts';
import { type IsolatedServer, Tenancy } from './tenancy.ts';

// A call that names a server has nothing to do without it, so it waits longer than a list.
const FIRST_CALL_MS = 30_000;
const IDLE_SECONDS = 600;
const SWEEP_MS = 1000;
const MOST_TENANCIES = 2000;

function valueOrNull(name: string, caller: Caller) {
  try {
    return fillCallerValues({ value: `\${${name}}` }, caller, 'env').value;
  } catch {
    return null;
  }
}

const idleMs = ({ upstream }: Tenancy) => upstream?.idleMs ?? Infinity;

function longestIdle(tenancies: Tenancy[]) {
  const idle = tenancies.map((tenancy) => ({ tenancy, ms: idleMs(tenancy) }));
  return idle.filter(({ ms }) => ms > 0).sort((a, b) => b.ms - a.ms)[0]?.tenancy;
}

/**
 * Gives each caller its own process or session of the isolated servers. A scope is one person with
 * one set of values, so a token with other claims never meets a session made for the last one.
 */
export class Isolation implements Scopes {
  #servers: IsolatedServer[] = [];
  #valueNames: string[] = [];
  #scopes = new WeakMap<Caller, string>();
  readonly #tenancies = new Map<string, Map<IsolatedServer, Tenancy>>();
  /** The names that plugins and shared servers have, and what the lock approves. */
  #shared: { names: NameTable; lock?: Lock } = { names: new NameTable() };
  private readonly kernel: Kernel;
  private readonly callers: Callers;

  constructor(kernel: Kernel, callers: Callers) {
    this.kernel = kernel;
    this.callers = callers;
    setInterval(() => this.#suspendIdle(), SWEEP_MS).unref();
  }

  /** Every caller's, of every server. */
  get tenancies(): Tenancy[] {
    return [...this.#tenancies.values()].flatMap((own) => [...own.values()]);
  }

  /** Sets the isolated servers, in the config's order. */
  serve(servers: IsolatedServer[]): void {
    this.#servers = servers;
    this.#valueNames = [...new Set(servers.flatMap(({ settings }) => callerValuesOf(settings)))];
    this.#scopes = new WeakMap();
    this.kernel.registry.useScopes(servers.length > 0 ? this : undefined);
  }

  of(caller: Caller): string {
    return this.#scopes.getOrInsertComputed(caller, () => {
      const values = this.#valueNames.map((name) => valueOrNull(name, caller));
      return hash('sha256', JSON.stringify([this.callers.principalOf(caller), values]));
    });
  }

  prepare(caller: Caller, target = ''): Promise<unknown> | undefined {
    const named = this.#servers.filter(({ name, settings }) => {
      const prefix = namePrefix(name, settings.prefix);
      return prefix !== '' && target.startsWith(prefix);
    });
    const starts = (named.length > 0 ? named : this.#servers)
      .filter(({ name, settings }) => this.callers.reaches(caller, name, settings))
      .map((server) => this.open(caller, server))
      .flatMap(({ listed, upstream }) => (listed || !upstream ? [] : upstream.connect()));
    if (starts.length === 0) return undefined;
    const ms = named.length > 0 ? FIRST_CALL_MS : FIRST_LIST_MS;
    return Promise.race([Promise.all(starts), delay(ms, undefined, { ref: false })]);
  }

  /** A caller's tenancies, in the config's order. */
  tenanciesOf(caller: Caller): Tenancy[] {
    return this.#inScope(this.of(caller));
  }

  /** A caller's tenancy of a server. A new one starts its process or session. */
  open(caller: Caller, server: IsolatedServer): Tenancy {
    const scope = this.of(caller);
    const known = this.#tenancies.get(scope)?.get(server);
    if (known) return known;
    const { name, settings, queue } = server;
    const store = settings.oauth?.perCaller
      ? this.callers.storeOf?.(caller, name, settings)
      : undefined;
    const tenant = { caller, scope, store, queue, makeRoom: () => this.#makeRoom(tenancy) };
    const tenancy: Tenancy = new Tenancy(server, tenant, this.kernel, () => this.#publish(scope));
    const all = this.tenancies;
    const oldest = all.length >= MOST_TENANCIES && longestIdle(all);
    if (oldest) void this.end((one) => one === oldest);
    this.#tenancies.getOrInsert(scope, new Map()).set(server, tenancy);
    this.#publish(scope);
    return tenancy;
  }

  /** Ends the tenancies that `which` picks. */
  async end(which: (tenancy: Tenancy) => boolean): Promise<void> {
    const ended = this.tenancies.filter(which);
    for (const { tenant, server } of ended) {
      const own = this.#tenancies.get(tenant.scope);
      if (own?.delete(server) && own.size === 0) this.#tenancies.delete(tenant.scope);
    }
    await Promise.all(ended.map((tenancy) => tenancy.close()));
  }

  /** Names every caller's entries again, after the shared ones. */
  publish(names: NameTable, lock: Lock | undefined): void {
    this.#shared = { names, lock };
    for (const scope of this.#tenancies.keys()) this.#publish(scope);
  }

  #inScope(scope: string) {
    return this.#servers.flatMap((server) => this.#tenancies.get(scope)?.get(server) ?? []);
  }

  #publish(scope: string) {
    const [own, names] = [this.#inScope(scope), this.#shared.names.copy()];
    for (const one of own) one.plan(names, approvalOf(this.#shared.lock, one.server.name));
    for (const { registrations } of own) registrations?.planAliases(names);
    for (const { registrations } of own) registrations?.fill();
  }

  #makeRoom(newcomer: Tenancy) {
    if (!newcomer.server.settings.command) return;
    const { isolatedProcesses } = this.kernel.limits;
    const running = this.tenancies.filter(
      (one) => one !== newcomer && one.server.settings.command && one.upstream?.running,
    );
    if (running.length < isolatedProcesses) return;
    const idle = longestIdle(running)?.upstream;
    if (idle) return idle.suspend();
    throw new UpstreamError(
      `cannot start: ${isolatedProcesses} processes are in use (limits.isolatedProcesses)`,
      { fix: 'Try again in a few seconds.' },
    );
  }

  #suspendIdle() {
    for (const { upstream, server } of this.tenancies) {
      const { idleSeconds = IDLE_SECONDS } = server.settings;
      if (!upstream?.connection || upstream.subscriptions.watched) continue;
      if (upstream.idleMs > idleSeconds * 1000) upstream.suspend();
    }
  }
}
