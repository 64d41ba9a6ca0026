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
  redirectUrl: string;
  client?: StoredOAuthClientInformation;
  tokens?: StoredOAuthTokens;
  discovery?: OAuthDiscoveryState;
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

/** Throws unless a login like this one could be stored now. */
export function assertWritable(url: string, stored: StoredLogin): void {
  const trial = `${loginPath(url)}.trial`;
  saveFile(trial, ' '.repeat(2 * textOf(stored).length), { secret: true });
  rmSync(trial, { force: true });
}
