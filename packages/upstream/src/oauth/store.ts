import { hash, randomBytes } from 'node:crypto';
import { existsSync, mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type {
  OAuthDiscoveryState,
  StoredOAuthClientInformation,
  StoredOAuthTokens,
} from '@modelcontextprotocol/client';
import { parseJsonc, readTextFile, userFolder } from '@plugdeck/core/host';

/** What one sign-in leaves behind. */
export interface Stored {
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
export function readLogin(url: string): Stored | undefined {
  const path = loginPath(url);
  try {
    const { version, ...stored } = existsSync(path) ? parseJsonc(readTextFile(path), path) : {};
    return version === VERSION ? (stored as unknown as Stored) : undefined;
  } catch {
    return undefined;
  }
}

/** Stores a login where only this user can read it. No reader ever sees half of it. */
export function writeLogin(url: string, stored: Stored): void {
  const path = loginPath(url);
  const draft = `${path}.${randomBytes(4).toString('hex')}`;
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  writeFileSync(draft, JSON.stringify({ version: VERSION, ...stored }), {
    mode: 0o600,
    flag: 'wx',
  });
  renameSync(draft, path);
}
