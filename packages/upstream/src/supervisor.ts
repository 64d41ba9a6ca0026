import { hash } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { type Caller, type Deck, type Finding, messageOf, watchPath } from '@plugdeck/core';
import {
  type ConfigFile,
  type Kernel,
  LOCAL_CALLER,
  type LoadedPlugin,
  StartupError,
  loadPlugin,
} from '@plugdeck/core/host';
import { NameTable } from './name-table.ts';
import { Entries } from './entries.ts';
import { checkHealth } from './health.ts';
import { instructionsOf } from './instructions.ts';
import { keyOf } from './linked-resources.ts';
import { LOCK_VERSION, type Lock, approvalOf, lockPath, readLock } from './lock.ts';
import type { Callers } from './isolation/callers.ts';
import { Isolation } from './isolation/isolation.ts';
import type { IsolatedServer } from './isolation/tenancy.ts';
import { type ServerSettings, actsAsCaller, isIsolated } from './settings.ts';
import { Registrations } from './registrations.ts';
import { type Predecessor, Upstream, queueFor } from './upstream.ts';

interface Server {
  /** As the config has them. */
  settings: ServerSettings;
  plugin: LoadedPlugin;
  /** A shared server has these, and an isolated one has `isolated`. */
  registrations?: Registrations;
  isolated?: IsolatedServer;
}

/** The running servers, each a plugin, and the one place that gives their entries names. */
export class Supervisor {
  /** In the config's order, which settles who keeps a name. */
  servers = new Map<string, Server>();
  readonly isolation: Isolation;
  readonly #lockPath: string;
  readonly #parents: string;
  #lock?: Lock;
  private readonly kernel: Kernel;

  constructor(kernel: Kernel, file: ConfigFile, callers: Callers) {
    this.kernel = kernel;
    this.isolation = new Isolation(kernel, callers);
    // A block pasted from a client often names Plugdeck itself, which would start itself for ever.
    const [above = '', own] = [kernel.env.PLUGDECK_PARENTS, hash('sha256', file.path).slice(0, 12)];
    if (above.includes(own)) {
      throw new StartupError(
        `${file.path} starts Plugdeck with this same config. Remove that entry from "mcpServers".`,
      );
    }
    this.#parents = `${above} ${own}`.trim();
    this.#lockPath = lockPath(file.folder);
    watchPath(this.#lockPath, this.#reloadLock);
    this.#lock = readLock(this.#lockPath);
    kernel.instructions.add((caller) =>
      instructionsOf(
        kernel,
        [...this.servers.values(), ...this.isolation.tenanciesOf(caller)].flatMap(
          ({ registrations }) => registrations ?? [],
        ),
        caller,
      ),
    );
  }

  /** Starts, restarts and stops servers until they are as `wanted` says. It waits for none of them. */
  async apply(wanted: Map<string, ServerSettings>): Promise<void> {
    const old = this.servers;
    const stopping = new Map<string, Predecessor>();
    for (const [name, { settings, plugin, registrations }] of old) {
      if (isDeepStrictEqual(settings, wanted.get(name))) continue;
      old.delete(name);
      const ended = plugin.unload();
      if (registrations) stopping.set(name, { upstream: registrations.upstream, ended });
    }
    const servers = new Map<string, Server>();
    for (const [name, settings] of wanted) {
      servers.set(name, old.get(name) ?? (await this.#load(name, settings, stopping.get(name))));
    }
    this.servers = servers;
    this.isolation.serve([...servers.values()].flatMap(({ isolated }) => isolated ?? []));
    this.publish();
  }

  /** Brings the catalog in line with what the servers list. Plugins keep their names. */
  publish(): void {
    const table = new NameTable();
    for (const entry of this.kernel.catalog.entries) {
      const { kind, name, owner, uriTemplate } = entry;
      if (owner.key === keyOf(entry.plugin)) continue;
      if (kind !== 'resource') table.name(kind, [name]);
      else table[uriTemplate ? 'template' : 'uri'](owner.key, name);
    }
    for (const [name, { registrations }] of this.servers)
      registrations?.plan(table, approvalOf(this.#lock, name));
    for (const { registrations } of this.servers.values()) registrations?.planAliases(table);
    for (const { registrations } of this.servers.values()) registrations?.fill();
    this.isolation.publish(table, this.#lock);
  }

  /** What a server lists for a caller, which starts an isolated one. Absent if it lacks a value. */
  registrationsFor(name: string, caller: Caller): Registrations | undefined {
    const { registrations, isolated } = this.servers.get(name) ?? {};
    return isolated ? this.isolation.open(caller, isolated).registrations : registrations;
  }

  /** Only the owner's identity is at hand, so a server that needs another's cannot be tried. */
  async #checkIsolated(server: IsolatedServer, signal: AbortSignal): Promise<Finding[]> {
    if (actsAsCaller(server.settings)) {
      const message = 'It connects as each caller, on first use, so it was not tried.';
      return [{ ok: true, message }];
    }
    const registrations = this.registrationsFor(server.name, LOCAL_CALLER);
    return registrations ? checkHealth(registrations, signal) : [];
  }

  readonly #reloadLock = () => {
    try {
      this.#lock = readLock(this.#lockPath);
    } catch (error) {
      this.#lock ??= { version: LOCK_VERSION, servers: new Map() };
      this.kernel.log.error(`${messageOf(error)} Until then, no other tools are approved.`);
    }
    this.publish();
  };

  async #load(name: string, settings: ServerSettings, before?: Predecessor): Promise<Server> {
    const { kernel } = this;
    const registered = Promise.withResolvers<Deck>();
    const plugin = await loadPlugin(kernel, {
      key: keyOf(name),
      plugin: { name, register: registered.resolve },
    });
    const deck = await registered.promise;
    const marked = { ...settings, env: { ...settings.env, PLUGDECK_PARENTS: this.#parents } };
    if (isIsolated(settings)) {
      // Each process has a queue of its own, while all sessions lead to one server.
      const queue = settings.command ? undefined : queueFor(name, settings);
      const isolated = { name, settings: marked, deck, queue };
      deck.onClose(() => this.isolation.end(({ server }) => server === isolated));
      deck.onCheck((signal) => this.#checkIsolated(isolated, signal));
      return { settings, isolated, plugin };
    }
    const upstream = new Upstream(name, marked, deck, kernel, () => this.publish(), { before });
    const registrations = new Registrations(new Entries(upstream, kernel), () => this.publish());
    deck.onClose(() => upstream.close());
    deck.onCheck((signal) => checkHealth(registrations, signal));
    return { settings, registrations, plugin };
  }
}
