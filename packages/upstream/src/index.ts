import type { Caller } from '@plugdeck/core';
import type { ConfigFile, Kernel } from '@plugdeck/core/host';
import type { Callers } from './isolation/callers.ts';
import type { Supervisor } from './supervisor.ts';
import { type ServerSettings, isDisabled } from './settings.ts';
import type { Failure } from './upstream.ts';

export type { Callers } from './isolation/callers.ts';
export { namePrefix } from './names.ts';
export {
  FIRST_LIST_MS,
  type ServerSettings,
  actsAsCaller,
  callerValuesOf,
  hasOwnAuthorization,
  isDisabled,
  upstreamShape,
  urlOf,
  withoutIdleServers,
} from './settings.ts';

/** How one server of `mcpServers` is doing. */
export interface UpstreamStatus {
  name: string;
  state: 'starting' | 'ready' | 'down' | 'disabled';
  /** The last thing that went wrong, without secrets. It stays after a recovery. */
  lastError?: Failure;
  transport?: 'stdio' | 'http';
  /** The protocol revision in use. */
  revision?: string;
  tools: number;
  /** Only of a server that starts for each caller: the processes or sessions that are open. */
  isolated?: { running: number };
}

/** The servers of `mcpServers`. Their code loads with the first of them. */
export class Upstreams {
  /** Absent until a server is configured. */
  supervisor?: Supervisor;
  #names: string[] = [];
  private readonly kernel: Kernel;
  private readonly file: ConfigFile;
  readonly callers: Callers;

  constructor(kernel: Kernel, file: ConfigFile, callers: Callers) {
    this.callers = callers;
    this.kernel = kernel;
    this.file = file;
  }

  /** Starts, restarts and stops servers until they match the config. It waits for none of them. */
  async apply(servers: Record<string, ServerSettings>): Promise<void> {
    const enabled = new Map(Object.entries(servers).filter(([, one]) => !isDisabled(one)));
    if (enabled.size > 0)
      this.supervisor ??= new (await import('./supervisor.ts')).Supervisor(
        this.kernel,
        this.file,
        this.callers,
      );
    await this.supervisor?.apply(enabled);
    this.#names = Object.keys(servers);
  }

  /** Waits until every server has started or failed to, or `enough` holds, or `ms` have passed. */
  started(ms: number, enough = () => false): Promise<void> {
    const starts = [...(this.supervisor?.servers.values() ?? [])].flatMap(
      ({ registrations }) => registrations?.upstream.started ?? [],
    );
    if (starts.length === 0) return Promise.resolve();
    return new Promise((resolve) => {
      const timer = setTimeout(resolve, ms);
      const done = () => resolve(clearTimeout(timer));
      void Promise.all(starts.map((start) => start.then(() => enough() && done()))).then(done);
    });
  }

  /** The running servers to which each caller signs in, by name. */
  perCaller(): [string, ServerSettings][] {
    return [...(this.supervisor?.servers ?? [])].flatMap(([name, { settings }]) =>
      settings.oauth?.perCaller ? [[name, settings] satisfies [string, ServerSettings]] : [],
    );
  }

  /** Ends the processes and sessions that some callers have of isolated servers, or of one. */
  disconnect(which: (caller: Caller) => boolean, name?: string): void {
    void this.supervisor?.isolation.end(
      ({ tenant, server }) => (name ?? server.name) === server.name && which(tenant.caller),
    );
  }

  /** Every configured server as it is now. It asks none of them anything. */
  status(): UpstreamStatus[] {
    return this.#names.map((name) => {
      const server = this.supervisor?.servers.get(name);
      if (!server) return { name, state: 'disabled', tools: 0 };
      const { registrations, settings } = server;
      const transport = settings.command ? 'stdio' : 'http';
      // An isolated server is ready to start. How it does for one caller says little of the next.
      if (!registrations) {
        const running = (this.supervisor?.isolation.tenancies ?? []).filter(
          (one) => one.server === server.isolated && one.upstream?.connection,
        ).length;
        return { name, state: 'ready', transport, tools: 0, isolated: { running } };
      }
      const { state, connection, lastError } = registrations.upstream;
      return {
        name,
        state,
        lastError,
        transport,
        revision: connection?.revision,
        tools: registrations.tools.length,
      };
    });
  }
}
