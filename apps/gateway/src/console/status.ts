import type { Finding } from '@plugdeck/core';
import type { LoadedPlugin } from '@plugdeck/core/host';
import type { Gateway } from '../gateway.ts';
import type { Part, Status } from './api.ts';
import type { RecentCalls } from './recent-calls.ts';

const FRESH_MS = 10 * 60_000;

/** One plugin's health checks, and the state that its part was in when they ended. */
interface Checked {
  at: number;
  findings: Finding[];
  state: Part['state'];
}

/** The state of a gateway's plugins and upstreams. */
export class Health {
  readonly #checked = new WeakMap<LoadedPlugin, Checked>();
  readonly #gateway: Gateway;
  readonly #recent: RecentCalls;
  #checking?: Promise<unknown>;

  constructor(gateway: Gateway, recent: RecentCalls) {
    this.#gateway = gateway;
    this.#recent = recent;
  }

  /** What is known already. It asks no plugin and no upstream anything. */
  status(): Status {
    const { kernel, failures, upstreams } = this.#gateway;
    // Calls and access rules know a plugin by its name alone, so namesakes share a part.
    const parts = new Map<string, Part>();
    const named = (name: string) => parts.getOrInsertComputed(name, () => this.#newPart(name));

    for (const [name, message] of failures) {
      const lastError = { message: kernel.secrets.redact(message) };
      Object.assign(named(name), { state: 'down', lastError } satisfies Partial<Part>);
    }
    for (const plugin of kernel.plugins) named(plugin.name);
    for (const { name, state, transport, isolated, lastError } of upstreams.status()) {
      if (state === 'disabled' && parts.has(name)) continue;
      const part = named(name);
      Object.assign(part, { kind: 'upstream', state, transport, isolated } satisfies Partial<Part>);
      if (lastError && (state === 'down' || lastError.at >= (part.lastError?.at ?? 0)))
        part.lastError = lastError;
    }
    for (const plugin of kernel.plugins) {
      const part = named(plugin.name);
      const checked = this.#checked.get(plugin);
      if (!checked || !this.#stillHolds(checked, part)) continue;
      const findings = [...(part.checked?.findings ?? []), ...checked.findings];
      part.checked = { at: checked.at, findings };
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
    const { kernel, upstreams } = this.#gateway;
    const check = async (plugin: LoadedPlugin) => {
      const findings = await plugin.check();
      const { state = 'ready' } = upstreams.status().find(({ name }) => name === plugin.name) ?? {};
      if (findings.length > 0) this.#checked.set(plugin, { findings, state, at: Date.now() });
    };
    this.#checking ??= Promise.all([...kernel.plugins].map(check)).finally(
      () => (this.#checking = undefined),
    );
    await this.#checking;
    return this.status();
  }

  /** Whether findings are recent, and nothing since then says otherwise. */
  #stillHolds({ at, findings, state }: Checked, part: Part) {
    if (Date.now() - at > FRESH_MS) return false;
    // Of an upstream that is down, the last error says the same and stays up to date.
    if (part.kind === 'upstream' && (part.state === 'down' || part.state !== state)) return false;
    if (findings.every(({ ok }) => ok)) return (part.lastError?.at ?? 0) < at;
    // Where some passed, a call that works may have used only those.
    const success = this.#recent.tallies.get(part.name)?.lastSuccess;
    return findings.some(({ ok }) => ok) || (success?.at ?? 0) < at;
  }

  #newPart(name: string): Part {
    const { calls = 0, failures = 0, lastFailure } = this.#recent.tallies.get(name) ?? {};
    // A failed call's own message may quote its arguments, so it goes to its caller alone.
    const how = lastFailure?.outcome === 'timeout' ? 'timed out' : 'answered with an error';
    const lastError = lastFailure && { at: lastFailure.at, message: `${lastFailure.name} ${how}.` };
    const entries = { tool: 0, resource: 0, prompt: 0 };
    return { name, kind: 'plugin', state: 'ready', entries, calls, failures, lastError };
  }
}
