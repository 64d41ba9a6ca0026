import type { ConfigFile, Kernel } from '@plugdeck/core/host';
import type { Supervisor } from './supervisor.ts';
import { type ServerSettings, isDisabled } from './settings.ts';
import type { Failure } from './upstream.ts';

export { isDisabled, upstreamShape, urlOf, withoutIdleServers } from './settings.ts';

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
}

/** How long the first list waits for servers to start. Later ones announce their tools when they are up. */
export const FIRST_LIST_MS = 5000;

/** The servers of `mcpServers`. Their code loads with the first of them. */
export class Upstreams {
  /** Absent until a server is configured. */
  supervisor?: Supervisor;
  #names: string[] = [];
  private readonly kernel: Kernel;
  private readonly file: ConfigFile;

  constructor(kernel: Kernel, file: ConfigFile) {
    this.kernel = kernel;
    this.file = file;
  }

  /** Starts, restarts and stops servers until they match the config. It waits for none of them. */
  async apply(servers: Record<string, ServerSettings>): Promise<void> {
    const enabled = new Map(Object.entries(servers).filter(([, one]) => !isDisabled(one)));
    if (enabled.size > 0)
      this.supervisor ??= new (await import('./supervisor.ts')).Supervisor(this.kernel, this.file);
    await this.supervisor?.apply(enabled);
    this.#names = Object.keys(servers);
  }

  /** Waits until every server has started or failed to, or `enough` holds, or `ms` have passed. */
  started(ms: number, enough = () => false): Promise<void> {
    const starts = [...(this.supervisor?.servers.values() ?? [])].map(
      ({ registrations }) => registrations.upstream.started,
    );
    if (starts.length === 0) return Promise.resolve();
    return new Promise((resolve) => {
      const timer = setTimeout(resolve, ms);
      const done = () => resolve(clearTimeout(timer));
      void Promise.all(starts.map((start) => start.then(() => enough() && done()))).then(done);
    });
  }

  /** Every configured server as it is now. It asks none of them anything. */
  status(): UpstreamStatus[] {
    return this.#names.map((name) => {
      const registrations = this.supervisor?.servers.get(name)?.registrations;
      if (!registrations) return { name, state: 'disabled', tools: 0 };
      const { state, connection, settings, lastError } = registrations.upstream;
      const transport = settings.command ? 'stdio' : 'http';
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
