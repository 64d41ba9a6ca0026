import { type Deck, messageOf } from '@plugdeck/core';
import { type ServerSettings, urlOf } from '../settings.ts';
import { UpstreamError } from '../transport/transport.ts';
import { assertWritable, readLogin, writeLogin } from './store.ts';

/** The user's sign-in to one server, as a running gateway uses it. */
export class Login {
  readonly #url: string;
  #token?: string;
  #renewal?: Promise<string | undefined>;
  private readonly name: string;
  private readonly server: ServerSettings;
  private readonly deck: Pick<Deck, 'secret'>;

  constructor(name: string, server: ServerSettings, deck: Pick<Deck, 'secret'>) {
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

  /** The error for a request that the server refused with 401. */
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
    const refreshToken = stored?.tokens?.refresh_token;
    if (stored && refreshToken && this.#token === refused) {
      try {
        // A refresh token often works once, so it is not spent unless the next can be stored.
        assertWritable(this.#url, stored);
        const { refresh } = await import('./flow.ts');
        const renewed = await refresh(this.server, stored, refreshToken);
        if (renewed) writeLogin(this.#url, renewed);
      } catch (error) {
        const cause = messageOf(error).replace(/\.$/, '');
        throw new UpstreamError(`needs its sign-in renewed, which failed: ${cause}`, {
          unsent: true,
        });
      }
      // A refusal may mean that another gateway of this user's was quicker, and has stored a token.
      this.#read();
    }
    return this.#token === refused ? undefined : this.#token;
  }
}
