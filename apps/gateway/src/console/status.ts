import type { LoadedPlugin } from '@plugdeck/core/host';
import type { Gateway } from '../gateway.ts';
import type { Part, Status } from './api.ts';
import type { RecentCalls } from './recent-calls.ts';

/** The state of a gateway's plugins and upstreams. */
export class Health {
  readonly #checked = new WeakMap<LoadedPlugin, NonNullable<Part['checked']>>();
  #checking?: Promise<unknown>;
  private readonly gateway: Gateway;
  private readonly recent: RecentCalls;

  constructor(gateway: Gateway, recent: RecentCalls) {
    this.gateway = gateway;
    this.recent = recent;
  }

  /** What is known already. It asks no plugin and no upstream anything. */
  status(): Status {
    const { kernel, failures, upstreams } = this.gateway;
    // Calls and access rules know a plugin by its name alone, so namesakes share a part.
    const parts = new Map<string, Part>();
    const named = (name: string) => {
      const part = parts.get(name) ?? this.#newPart(name);
      parts.set(name, part);
      return part;
    };

    for (const [name, message] of failures) {
      const lastError = { message: kernel.secrets.redact(message) };
      Object.assign(named(name), { state: 'down', lastError } satisfies Partial<Part>);
    }
    for (const plugin of kernel.plugins) {
      const part = named(plugin.name);
      const checked = this.#checked.get(plugin);
      if (!checked) continue;
      part.checked = {
        ...checked,
        findings: [...(part.checked?.findings ?? []), ...checked.findings],
      };
    }
    for (const { name, state, transport, lastError } of upstreams.status()) {
      if (state === 'disabled' && parts.has(name)) continue;
      const part = named(name);
      Object.assign(part, { kind: 'upstream', state, transport } satisfies Partial<Part>);
      if (lastError) part.lastError = { message: lastError };
    }
    for (const entry of kernel.catalog.entries) {
      // Each upstream has an unlisted template, for the resources that its results link to.
      if (entry.kind === 'tool' || kernel.catalog.lists(entry))
        named(entry.plugin).entries[entry.kind]++;
    }
    return { uptimeSeconds: process.uptime(), parts: [...parts.values()] };
  }

  /** Runs every health check. Those who ask meanwhile share the run. */
  async check(): Promise<Status> {
    const check = async (plugin: LoadedPlugin) =>
      this.#checked.set(plugin, { findings: await plugin.check(), at: Date.now() });
    this.#checking ??= Promise.all([...this.gateway.kernel.plugins].map(check)).finally(
      () => (this.#checking = undefined),
    );
    await this.#checking;
    return this.status();
  }

  #newPart(name: string): Part {
    const { calls = 0, failures = 0, lastFailure } = this.recent.tallies.get(name) ?? {};
    // A failed call's own message may quote its arguments, so it goes to its caller alone.
    const how = lastFailure?.outcome === 'timeout' ? 'timed out' : 'answered with an error';
    const lastError = lastFailure && { at: lastFailure.at, message: `${lastFailure.name} ${how}.` };
    const entries = { tool: 0, resource: 0, prompt: 0 };
    return { name, kind: 'plugin', state: 'ready', entries, calls, failures, lastError };
  }
}
