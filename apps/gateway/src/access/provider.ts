import type { Logger } from '@plugdeck/core';
import type { OAuthSettings } from './settings.ts';
import type { Token, createVerifier } from './tokens.ts';

// A signature costs more to check than a whole call, so it is checked once a minute.
const TRUSTED_MS = 60_000;
const KEPT = 10_000;

/** The tokens of one OAuth provider. The JWT library loads with the first of them. */
export class Provider {
  readonly #checked = new Map<string, { token: Token; until: number }>();
  #verify?: Promise<ReturnType<typeof createVerifier>>;
  readonly settings: OAuthSettings;
  readonly #log: Logger;

  constructor(settings: OAuthSettings, log: Logger) {
    this.settings = settings;
    this.#log = log;
  }

  /** The token with this hash, if it was checked lately. It may have expired since. */
  known(hash: string): Token | undefined {
    const found = this.#checked.get(hash);
    return found && performance.now() < found.until ? found.token : undefined;
  }

  /** The token, or why it is not valid. */
  async check(jwt: string, hash: string): Promise<Token | string> {
    this.#verify ??= import('./tokens.ts').then((one) =>
      one.createVerifier(this.settings, this.#log),
    );
    const token = await (await this.#verify)(jwt);
    if (typeof token === 'string') return token;
    if (this.#checked.size >= KEPT) this.#checked.clear();
    this.#checked.set(hash, { token, until: performance.now() + TRUSTED_MS });
    return token;
  }
}
