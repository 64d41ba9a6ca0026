import { type Deck, messageOf } from '@plugdeck/core';
import { type ServerSettings, urlOf } from '../settings.ts';
import { type FailureDetails, UpstreamError } from '../transport/transport.ts';
import { type Credentials, hasScope, joinScopes, scopeRefused } from './credentials.ts';
import { type LoginStore, type StoredLogin, ownerStore } from './store.ts';

// A sign-in or sign-out by another process takes effect within this time.
const REREAD_MS = 1000;

/** One person's sign-in to one server, as a running gateway uses it. */
export class Login implements Credentials {
  #stored?: StoredLogin;
  #readAt = -Infinity;
  #reading?: Promise<unknown>;
  /** The refreshes under way, by the token that each replaces. */
  readonly #renewals = new Map<string | undefined, Promise<string | undefined>>();
  private readonly name: string;
  private readonly server: ServerSettings;
  private readonly deck: Pick<Deck, 'secret'>;
  private readonly store: LoginStore;

  constructor(
    name: string,
    server: ServerSettings,
    deck: Pick<Deck, 'secret'>,
    store = ownerStore(urlOf(server) ?? ''),
  ) {
    this.name = name;
    this.server = server;
    this.deck = deck;
    this.store = store;
  }

  get signIn(): string | undefined {
    return this.#stored && (this.#stored.id ?? '');
  }

  get account(): string | undefined {
    return this.#stored && this.store.account;
  }

  /** While the store cannot be read, the token that it last gave stays in use. */
  async token(): Promise<string | undefined> {
    if (performance.now() - this.#readAt > REREAD_MS) {
      await (this.#reading ??= Promise.allSettled([this.#read()]).then(() => {
        this.#reading = undefined;
        this.#readAt = performance.now();
      }));
    }
    return this.#stored?.tokens?.access_token;
  }

  renew(refused: string | undefined): Promise<string | undefined> {
    return this.#renewals.getOrInsertComputed(refused, () =>
      this.#refresh(refused).finally(() => this.#renewals.delete(refused)),
    );
  }

  async widen(scope: string): Promise<string | undefined> {
    const { signIn } = this;
    await this.#update(async () => undefined);
    if (this.signIn !== signIn) return this.token();
    if (hasScope(this.#stored?.scope, scope)) throw scopeRefused(scope);
    await this.#update(async (stored) => ({
      ...stored,
      missingScope: joinScopes(stored.missingScope, scope),
    }));
    throw this.#needsSignIn(`needs a sign-in that allows "${scope}"`, { refused: true });
  }

  refused(): UpstreamError {
    return this.#needsSignIn('needs a sign-in', { unsent: true });
  }

  #needsSignIn(message: string, details: FailureDetails) {
    const { page } = this.store;
    const word = /^[\w.-]+$/.test(this.name) ? this.name : JSON.stringify(this.name);
    const fix = page
      ? `Ask the user to sign in at ${page} and then call again.`
      : `Run: plugdeck login ${word}`;
    return new UpstreamError(message, { ...details, fix, signInAt: page });
  }

  async #read() {
    const stored = (this.#stored = await this.store.read());
    this.deck.secret(stored?.tokens?.access_token);
    this.deck.secret(stored?.tokens?.refresh_token);
  }

  async #update(change: Parameters<LoginStore['update']>[0]) {
    try {
      await this.store.update(change);
      await this.#read();
    } catch (error) {
      const cause = messageOf(error).replace(/\.$/, '');
      throw new UpstreamError(`needs its sign-in renewed, which failed: ${cause}`, {
        unsent: true,
      });
    }
  }

  async #refresh(refused: string | undefined) {
    await this.#update(async (stored) => {
      if (stored.lapsed || stored.tokens?.access_token !== refused) return undefined;
      const renewed = await (await import('./flow.ts')).refresh(this.server, stored);
      // The owner's file has no lock between processes, so another may have been quicker.
      return renewed ?? (this.store.page ? { ...stored, lapsed: true } : undefined);
    });
    const token = this.#stored?.tokens?.access_token;
    return token === refused || this.#stored?.lapsed ? undefined : token;
  }
}
