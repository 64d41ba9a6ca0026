import type { LoadedPlugin } from '@plugdeck/core/host';
import type { Gateway } from '../gateway.js';
import type { Part, Status } from './api.js';
import type { RecentCalls } from './recent-calls.js';

/** The state of a gateway's plugins and upstreams. */
export class Health {
  readonly #checked = new WeakMap<LoadedPlugin, Part['checked']>();
  #checking?: Promise<unknown>;

  constructor(
    private readonly gateway: Gateway,
    private readonly recent: RecentCalls,
  ) {}

  /** What is known already. It asks no plugin anything. */
  status(): Status {
    const { kernel, failures } = this.gateway;
    const loaded = [...kernel.plugins].map((plugin) => ({
      ...this.#part(plugin.name),
      checked: this.#checked.get(plugin),
    }));
    const failed = [...failures].map(([name, message]): Part => ({
      ...this.#part(name),
      state: 'down',
      lastError: { message: kernel.secrets.redact(message) },
    }));
    return { uptimeSeconds: process.uptime(), parts: [...failed, ...loaded] };
  }

  /** Runs every health check. Those who ask meanwhile share the run. */
  async check(): Promise<Status> {
    const check = async (plugin: LoadedPlugin) =>
      this.#checked.set(plugin, { findings: await plugin.check(), at: Date.now() });
    await (this.#checking ??= Promise.all([...this.gateway.kernel.plugins].map(check)).finally(
      () => (this.#checking = undefined),
    ));
    return this.status();
  }

  #part(name: string): Part {
    const entries = { tool: 0, resource: 0, prompt: 0 };
    for (const { plugin, kind } of this.gateway.kernel.catalog.entries) {
      if (plugin === name) entries[kind]++;
    }
    const { calls = 0, failures = 0, lastFailure } = this.recent.tallies.get(name) ?? {};
    // A failed call's own message may quote its arguments, so it goes to its caller alone.
    const lastError = lastFailure && {
      at: lastFailure.at,
      message: `${lastFailure.name} ${lastFailure.outcome === 'timeout' ? 'timed out' : 'answered with an error'}.`,
    };
    return { name, kind: 'plugin', state: 'up', entries, calls, failures, lastError };
  }
}
