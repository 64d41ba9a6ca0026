import { hash } from 'node:crypto';
import { watchFile } from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { type Deck, messageOf } from '@plugdeck/core';
import {
  type ConfigFile,
  type Kernel,
  type LoadedPlugin,
  StartupError,
  loadPlugin,
} from '@plugdeck/core/host';
import { Claims } from './claims.ts';
import { Entries } from './entries.ts';
import { findingsOf } from './findings.ts';
import { instructionsOf } from './instructions.ts';
import { keyOf } from './links.ts';
import { type Lock, approvalOf, lockPath, readLock } from './lock.ts';
import type { ServerSettings } from './settings.ts';
import { Shelf } from './shelf.ts';
import { type Predecessor, Upstream } from './upstream.ts';

interface Member {
  /** As the config has them. */
  settings: ServerSettings;
  shelf: Shelf;
  plugin: LoadedPlugin;
}

// Under the kernel's own deadline for a check, so that the stderr of a hung server is shown.
const CHECK_MS = 12_000;

/** The running servers, each a plugin, and the one place that gives their entries names. */
export class Fleet {
  /** In the config's order, which settles who keeps a name. */
  members = new Map<string, Member>();
  readonly #lockPath: string;
  readonly #lineage: string;
  #lock?: Lock;
  private readonly kernel: Kernel;

  constructor(kernel: Kernel, file: ConfigFile) {
    this.kernel = kernel;
    // A block pasted from a client often names Plugdeck itself, which would start itself for ever.
    const [above = '', own] = [kernel.env.PLUGDECK_PARENTS, hash('sha256', file.path).slice(0, 12)];
    if (above.includes(own)) {
      throw new StartupError(
        `${file.path} starts Plugdeck with this same config. Remove that entry from "mcpServers".`,
      );
    }
    this.#lineage = `${above} ${own}`.trim();
    this.#lockPath = lockPath(file.folder);
    watchFile(this.#lockPath, { interval: 500, persistent: false }, this.#relock);
    this.#lock = readLock(this.#lockPath);
  }

  /** Starts, restarts and stops servers until they are as `servers` says. It waits for none of them. */
  async apply(servers: Map<string, ServerSettings>): Promise<void> {
    const old = this.members;
    const stopping = new Map<string, Predecessor>();
    for (const [name, { settings, plugin, shelf }] of old) {
      if (isDeepStrictEqual(settings, servers.get(name))) continue;
      old.delete(name);
      stopping.set(name, { upstream: shelf.entries.upstream, ended: plugin.unload() });
    }
    const members = new Map<string, Member>();
    for (const [name, settings] of servers) {
      members.set(name, old.get(name) ?? (await this.#load(name, settings, stopping.get(name))));
    }
    this.members = members;
    this.publish();
  }

  /** Brings the catalog in line with what the servers list. Plugins keep their names. */
  publish(): void {
    const claims = new Claims();
    for (const entry of this.kernel.catalog.entries) {
      const { kind, name, owner, uriTemplate } = entry;
      if (owner.key === keyOf(entry.plugin)) continue;
      if (kind !== 'resource') claims.name(kind, [name]);
      else claims[uriTemplate ? 'template' : 'uri'](owner.key, name);
    }
    for (const [name, { shelf }] of this.members) shelf.plan(claims, approvalOf(this.#lock, name));
    for (const { shelf } of this.members.values()) shelf.fill();
    const shelves = [...this.members.values()].map(({ shelf }) => shelf);
    this.kernel.instructionsFor = instructionsOf(this.kernel, shelves);
  }

  readonly #relock = () => {
    try {
      this.#lock = readLock(this.#lockPath);
    } catch (error) {
      this.#lock ??= new Map();
      this.kernel.log.error(`${messageOf(error)} Until then, no other tools are approved.`);
    }
    this.publish();
  };

  async #load(name: string, settings: ServerSettings, before?: Predecessor): Promise<Member> {
    const { kernel } = this;
    let deck!: Deck;
    const plugin = await loadPlugin(kernel, {
      key: keyOf(name),
      plugin: { name, register: (given) => void (deck = given) },
    });
    const marked = { ...settings, env: { ...settings.env, PLUGDECK_PARENTS: this.#lineage } };
    const upstream = new Upstream(name, marked, deck, kernel, () => this.publish(), before);
    const shelf = new Shelf(new Entries(upstream, kernel), () => this.publish());
    deck.onClose(() => upstream.close());
    deck.onCheck(async (signal) => {
      await Promise.race([upstream.started, delay(CHECK_MS, undefined, { signal })]);
      return findingsOf(shelf);
    });
    return { settings, shelf, plugin };
  }
}
