import type { Caller } from '@plugdeck/core';
import type { LoginStore } from '../oauth/store.ts';
import type { ServerSettings } from '../settings.ts';

/** What the gateway knows of its callers. */
export interface Callers {
  /** Stands for one person, the same on every replica. A new key of an old name gets another. */
  principalOf(caller: Caller): string;
  /** Whether a caller's profile could allow anything of a server, whose entries are not yet known. */
  reaches(caller: Caller, server: string, settings: ServerSettings): boolean;
  /** Where a caller's own sign-in is kept. Without this, the one caller is the owner. */
  storeOf?(caller: Caller, server: string, settings: ServerSettings): LoginStore;
}
