import { createHmac, hash } from 'node:crypto';
import { Records, type Storage, decrypt, encrypt } from '@plugdeck/core/host';
import * as z from 'zod';
import type { PendingSignIn } from './flow.ts';
import type { StoredLogin } from './store.ts';

/** All that is stored of one person, by server. */
export interface Holdings {
  logins: Record<string, StoredLogin | undefined>;
  pending: Record<string, (PendingSignIn & { expires: number }) | undefined>;
}

/** Runs `work` while no other process runs any under the same name. */
export type Exclusively = <Value>(name: string, work: () => Promise<Value>) => Promise<Value>;

const FORMAT = { kind: 'logins', version: 1, schema: z.object({ encrypted: z.string() }) };
// Counted from the last sign-in or refresh.
const KEPT_MS = 365 * 86_400_000;

/**
 * Callers' tokens, encrypted with a key for each person. That key comes from the secret and the
 * person's own credential, so a record is of no use under another's name or once that is revoked.
 */
export class Vault {
  readonly #records: Records<z.output<typeof FORMAT.schema>>;
  private readonly secret: () => string;
  private readonly exclusively?: Exclusively;

  constructor(storage: Storage, secret: () => string, exclusively?: Exclusively) {
    this.#records = new Records(storage, FORMAT);
    this.secret = secret;
    this.exclusively = exclusively;
  }

  /** A record that is damaged, or was made under another secret, counts as empty. */
  async read(principal: string): Promise<Holdings> {
    const { encrypted = '' } = (await this.#records.get(principal)) ?? {};
    const text = decrypt(this.#keyOf(principal), Buffer.from(encrypted, 'base64'));
    return text === undefined ? { logins: {}, pending: {} } : JSON.parse(text);
  }

  /** Runs `work` on a person's record while nothing else changes it. `save` stores it as it is then. */
  change<Value>(
    principal: string,
    work: (holdings: Holdings, save: () => Promise<void>) => Promise<Value>,
  ): Promise<Value> {
    return this.#locked(principal, async () => {
      const holdings = await this.read(principal);
      return work(holdings, () => this.#write(principal, holdings));
    });
  }

  remove(principal: string): Promise<void> {
    return this.#locked(principal, () => this.#records.delete(principal));
  }

  #keyOf(principal: string) {
    return createHmac('sha256', this.secret()).update(`logins ${principal}`).digest();
  }

  #locked<Value>(principal: string, work: () => Promise<Value>): Promise<Value> {
    const name = hash('sha256', principal);
    return navigator.locks.request(name, () => this.exclusively?.(name, work) ?? work());
  }

  #write(principal: string, holdings: Holdings) {
    const encrypted = encrypt(this.#keyOf(principal), JSON.stringify(holdings)).toString('base64');
    return this.#records.set(principal, { encrypted }, KEPT_MS);
  }
}
