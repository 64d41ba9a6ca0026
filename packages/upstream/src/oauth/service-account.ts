import type { Deck } from '@plugdeck/core';
import type { ServerSettings } from '../settings.ts';
import { UpstreamError } from '../transport/transport.ts';
import { type Credentials, hasScope, joinScopes, scopeRefused } from './credentials.ts';

const FIX = 'Check its "oauth".';

/** The tokens of the client credentials grant. They are kept only in memory. */
export class ServiceAccount implements Credentials {
  readonly account: string;
  #token?: string;
  /** What the token was asked for, and what calls have asked for since. */
  #scope?: string;
  #request?: Promise<string>;
  private readonly server: ServerSettings;
  private readonly deck: Pick<Deck, 'secret'>;

  constructor(server: ServerSettings, deck: Pick<Deck, 'secret'>) {
    this.server = server;
    this.deck = deck;
    this.account = `client:${server.oauth?.clientId}`;
    deck.secret(server.oauth?.privateKey);
  }

  token(): string | undefined {
    return this.#token;
  }

  async renew(refused: string | undefined): Promise<string | undefined> {
    if (this.#token !== refused) return this.#token;
    return (this.#request ??= this.#fetch().finally(() => (this.#request = undefined)));
  }

  async widen(scope: string): Promise<string | undefined> {
    // Calls that lack the same scope share one request, and then try its token.
    if (this.#request) return this.#request;
    if (hasScope(this.#scope, scope)) return this.#token;
    const before = this.#scope;
    this.#scope = joinScopes(before, scope);
    return this.renew(this.#token).catch(() => {
      this.#scope = before;
      throw scopeRefused(scope);
    });
  }

  refused(): UpstreamError {
    return new UpstreamError("refused its service account's token", { unsent: true, fix: FIX });
  }

  async #fetch() {
    const { describeFailure, serviceToken } = await import('./flow.ts');
    try {
      const { token, scope } = await serviceToken(this.server, this.#scope);
      this.deck.secret(token);
      this.#scope = scope;
      return (this.#token = token);
    } catch (error) {
      const cause = `needs a token, which its provider did not give: ${describeFailure(error)}`;
      throw new UpstreamError(cause, { unsent: true, fix: FIX });
    }
  }
}
