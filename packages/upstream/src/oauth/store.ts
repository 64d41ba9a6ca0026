import { hash } from 'node:crypto';
import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type {
  OAuthDiscoveryState,
  StoredOAuthClientInformation,
  StoredOAuthTokens,
} from '@modelcontextprotocol/client';
import { parseJsonc, readTextFile, saveFile, userFolder } from '@plugdeck/core/host';

/** What one sign-in leaves behind. */
export interface StoredLogin {
  /** Tells this sign-in from the next. */
  id?: string;
  redirectUrl: string;
  /** The scope that was asked for. */
  scope?: string;
  /** The scope that the server has missed since, for the next sign-in to ask for. */
  missingScope?: string;
  /** Whether the provider has refused to refresh it. */
  lapsed?: boolean;
  client?: StoredOAuthClientInformation;
  tokens?: StoredOAuthTokens;
  discovery?: OAuthDiscoveryState;
}

/** Where one person's sign-in to one server is kept. */
export interface LoginStore {
  /** Whose it is, for the audit log. */
  readonly account: string;
  /** The page at which that person signs in. The owner has a command instead. */
  readonly page?: string;
  read(): Promise<StoredLogin | undefined>;
  /**
   * Runs `change` on the stored login, if there is one, while no other change runs. It stores what
   * that returns, and rejects before it starts if it could not.
   */
  update(change: (stored: StoredLogin) => Promise<StoredLogin | undefined>): Promise<void>;
}

const VERSION = 1;

/** A login is filed under its server's address, so that a changed address never gets the old token. */
export const loginPath = (url: string) =>
  join(userFolder(), 'logins', `${hash('sha256', new URL(url).href).slice(0, 32)}.json`);

/** The stored login. One that cannot be read counts as none, and signing in again replaces it. */
export function readLogin(url: string): StoredLogin | undefined {
  const path = loginPath(url);
  try {
    const { version, ...stored } = existsSync(path) ? parseJsonc(readTextFile(path), path) : {};
    return version === VERSION ? (stored as unknown as StoredLogin) : undefined;
  } catch {
    return undefined;
  }
}

const textOf = (stored: StoredLogin) => JSON.stringify({ version: VERSION, ...stored });

/** Stores a login where only this user can read it. */
export const writeLogin = (url: string, stored: StoredLogin) =>
  saveFile(loginPath(url), textOf(stored), { secret: true });

/** The sign-in that `plugdeck login` stores for the gateway's owner. */
export const ownerStore = (url: string): LoginStore => ({
  account: 'owner',
  read: async () => readLogin(url),
  update: (change) =>
    navigator.locks.request(loginPath(url), async () => {
      const stored = readLogin(url);
      if (!stored) return;
      // A refresh token often works once, so it is not spent unless the next can be stored.
      const trial = `${loginPath(url)}.trial`;
      saveFile(trial, ' '.repeat(2 * textOf(stored).length), { secret: true });
      rmSync(trial, { force: true });
      const changed = await change(stored);
      if (changed) writeLogin(url, changed);
    }),
});
