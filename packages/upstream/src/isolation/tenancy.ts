import { type Deck, type Remove, fillCallerValues, messageOf } from '@plugdeck/core';
import type { Kernel } from '@plugdeck/core/host';
import { Entries } from '../entries.ts';
import type { Approval } from '../lock.ts';
import type { NameTable } from '../name-table.ts';
import { namesFor } from '../names.ts';
import { Registrations } from '../registrations.ts';
import { type ServerSettings, asTexts } from '../settings.ts';
import { type Tenant, Upstream } from '../upstream.ts';
import { standIn } from './stand-in.ts';

/** A server that callers do not share. */
export interface IsolatedServer extends Pick<Tenant, 'queue'> {
  name: string;
  settings: ServerSettings;
  deck: Deck;
}

/** What one caller has of one isolated server: a process or session, and its entries. */
export class Tenancy {
  /** Absent if the caller lacks a value that the server needs. */
  readonly registrations?: Registrations;
  readonly server: IsolatedServer;
  readonly tenant: Tenant;
  readonly #upstream: Upstream | Error;
  #standIn?: { name: string; remove: Remove };
  private readonly kernel: Kernel;

  /** `changed` runs when its entries must be planned again. */
  constructor(server: IsolatedServer, tenant: Tenant, kernel: Kernel, changed: () => void) {
    this.server = server;
    this.tenant = tenant;
    this.kernel = kernel;
    const { name, settings, deck } = server;
    try {
      fillCallerValues(asTexts(settings.env), tenant.caller, 'env');
      this.#upstream = new Upstream(name, settings, deck, kernel, changed, { tenant });
      this.registrations = new Registrations(new Entries(this.#upstream, kernel), changed);
    } catch (error) {
      this.#upstream = new Error(messageOf(error));
    }
  }

  get upstream(): Upstream | undefined {
    return this.registrations?.upstream;
  }

  /** Whether the server has told this caller what it has. */
  get listed(): boolean {
    return this.upstream?.lists.fetched ?? false;
  }

  /** Plans its entries or, until they are known, adds the tool that stands in for them. */
  plan(table: NameTable, approved: Approval): void {
    const { name: server, settings, deck } = this.server;
    this.registrations?.plan(table, approved);
    const names = namesFor(server, settings.prefix || undefined, 'connect');
    const name = this.listed ? undefined : table.name('tool', names);
    if (name === this.#standIn?.name) return;
    this.#standIn?.remove();
    this.#standIn = undefined;
    if (name === undefined) return;
    const tool = standIn(name, server, settings, this.#upstream, this.kernel.secrets);
    this.#standIn = { name, remove: deck.addRelay({ ...tool, scope: this.tenant.scope }) };
  }

  /** Removes its entries at once, and then ends its process or session. */
  async close(): Promise<void> {
    this.#standIn?.remove();
    this.registrations?.clear();
    await this.upstream?.close();
  }
}
