import { type Deck, messageOf } from '@plugdeck/core';
import { type ServerSettings, urlOf } from '../settings.ts';
import { UpstreamError } from '../transport/transport.ts';
import { readLogin } from './store.ts';

/** The user's sign-in to one server, as a running gateway uses it. */
export class Login {
  readonly #url: string;
  #token?: string;
  #renewal?: Promise<string | undefined>;
  private readonly name: string;
  private readonly server: ServerSettings;
  private readonly deck: Pick<Deck, 'secret' | 'log'>;

  constructor(name: string, server: ServerSettings, deck: Pick<Deck, 'secret' | 'log'>) {
    this.name = name;
    this.server = server;
    this.deck = deck;
    this.#url = urlOf(server) ?? '';
    if (this.#url) this.#read();
  }

  get token(): string | undefined {
    return this.#token;
  }

  /** A token other than the one that was refused: from a newer sign-in, or by refreshing. */
  renew(refused: string | undefined): Promise<string | undefined> {
    return (this.#renewal ??= this.#refresh(refused).finally(() => (this.#renewal = undefined)));
  }

  /** The error for a request that the server would not let in. */
  refused(ownKey: boolean): UpstreamError {
    const word = /^[\w.-]+$/.test(this.name) ? this.name : JSON.stringify(this.name);
    return ownKey
      ? new UpstreamError('refused its configured credentials', {
          unsent: true,
          fix: 'Check its "headers".',
        })
      : new UpstreamError('needs a sign-in', { unsent: true, fix: `Run: plugdeck login ${word}` });
  }

  #read() {
    const stored = readLogin(this.#url);
    this.#token = stored?.tokens?.access_token;
    this.deck.secret(this.#token);
    this.deck.secret(stored?.tokens?.refresh_token);
    return stored;
  }

  async #refresh(refused: string | undefined) {
    const stored = this.#read();
    if (this.#token === refused && stored?.tokens?.refresh_token) {
      const { refresh } = await import('./flow.ts');
      await refresh(this.server, stored).catch((error: unknown) =>
        this.deck.log.debug(`Refreshing the sign-in failed: ${messageOf(error)}`),
      );
      // If it failed because another gateway of this user's was quicker, that one's token is there.
      this.#read();
    }
    return this.#token === refused ? undefined : this.#token;
  }
}
